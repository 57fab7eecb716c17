package pattern

import "github.com/sqlc-go/sqlc-go/internal/base/civil"

// field is a number that a text can give.
type field uint8

const (
	eraField field = iota
	yearField
	yearOfEraField
	monthField
	dayField
	dayOfYearField
	julianDayField
	halfDayField
	hourField
	clockHourField
	halfDayHourField
	halfDayClockHourField
	minuteField
	secondField
	microField
	offsetField
	fieldCount
)

var fieldOf = [128]field{
	'G': eraField, 'u': yearField, 'y': yearOfEraField, 'M': monthField, 'L': monthField, 'd': dayField, 'D': dayOfYearField,
	'g': julianDayField, 'a': halfDayField, 'H': hourField, 'k': clockHourField, 'K': halfDayHourField,
	'h': halfDayClockHourField, 'm': minuteField, 's': secondField, 'S': microField,
}

var ranges = [fieldCount]struct{ least, most int64 }{
	eraField: {0, 1}, yearField: {-civil.MaxYear, civil.MaxYear}, yearOfEraField: {1, civil.MaxYear}, monthField: {1, 12},
	dayField: {1, 31}, dayOfYearField: {1, 366}, julianDayField: {-365 * civil.MaxYear, 365 * civil.MaxYear},
	halfDayField: {0, 1}, hourField: {0, 23}, clockHourField: {1, 24}, halfDayHourField: {0, 11}, halfDayClockHourField: {1, 12},
	minuteField: {0, 59}, secondField: {0, 59}, microField: {0, civil.Second - 1}, offsetField: {-civil.MaxOffset, civil.MaxOffset},
}

// fields holds the numbers read from a text, and resolves them strictly: each must be in range, and all must agree.
type fields struct {
	values  [fieldCount]int64
	present uint32
	invalid bool
}

func (f *fields) has(which field) bool { return f.present&(1<<which) != 0 }

func (f *fields) or(which field, otherwise int64) int64 {
	if f.has(which) {
		return f.values[which]
	}
	return otherwise
}

// set reports false if the field has another value already.
func (f *fields) set(which field, n int64) bool {
	agrees := f.or(which, n) == n
	f.values[which] = n
	f.present |= 1 << which
	f.invalid = f.invalid || n < ranges[which].least || n > ranges[which].most
	return agrees
}

// derive sets a field that follows from others.
func (f *fields) derive(which field, n int64) {
	if !f.set(which, n) {
		f.invalid = true
	}
}

func (f *fields) date() (day int64, ok bool) {
	if year := f.values[yearOfEraField]; f.has(yearOfEraField) && f.has(eraField) {
		f.derive(yearField, [...]int64{1 - year, year}[f.values[eraField]])
	}
	year := f.or(yearField, 1970)
	switch {
	case f.invalid:
		return 0, false
	case f.has(julianDayField):
		day = f.values[julianDayField] - modifiedJulianEpoch
		year = f.or(yearField, civil.Year(day))
	case f.has(dayOfYearField):
		day = civil.DayOf(year, 1, 1) + f.values[dayOfYearField] - 1
	default:
		day = civil.DayOf(year, f.or(monthField, 1), f.or(dayField, 1))
	}
	y, m, d := civil.Date(day)
	return day, y == year && m == f.or(monthField, m) && d == f.or(dayField, d)
}

func (f *fields) timeOfDay() (micros int64, ok bool) {
	if f.has(clockHourField) {
		f.derive(hourField, f.values[clockHourField]%24)
	}
	if f.has(halfDayClockHourField) {
		f.derive(halfDayHourField, f.values[halfDayClockHourField]%12)
	}
	hour := f.or(hourField, 12*f.values[halfDayField]+f.values[halfDayHourField])
	f.derive(halfDayField, hour/12)
	f.derive(halfDayHourField, hour%12)
	return hour*civil.Hour + f.values[minuteField]*civil.Minute + f.values[secondField]*civil.Second + f.values[microField], !f.invalid
}
