package random

// zone is a session time zone, with moments at which its clocks change, in seconds since 1970.
type zone struct {
	name    string
	changes []int64
}

// zones has five members, so that the seeds pair each with each of the four compiled modes.
var zones = []zone{
	{"UTC", []int64{0}},
	{"America/New_York", []int64{1615705200, 1636264800}},
	{"Australia/Lord_Howe", []int64{1617462000, 1633188600}}, // by half an hour
	{"America/Sao_Paulo", []int64{1541300400, 1550368800}},   // at midnight
	{"Europe/Dublin", []int64{1616893200, 1635642000}},
}
