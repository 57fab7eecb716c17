package variant

import "strings"

// Metadata is the dictionary of a variant's field names. It is empty if it is damaged.
type Metadata string

// Split returns the metadata that a SQL value starts with, and the value's bytes after it. Both are empty if the metadata is damaged.
func Split(packed string) (Metadata, string) {
	if strings.HasPrefix(packed, NoNames) {
		return NoNames, packed[len(NoNames):]
	}
	if packed == "" || packed[0]&versionMask != version {
		return "", ""
	}
	width := Metadata(packed).width()
	if len(packed) < 1+width {
		return "", ""
	}
	count := unsigned(packed, 1, width)
	if 1+int64(width)*int64(count+2) > int64(len(packed)) {
		return "", ""
	}
	names := 1 + width*(count+2)
	size := unsigned(packed, names-width, width)
	if size > len(packed)-names {
		return "", ""
	}
	return Metadata(packed[:names+size]), packed[names+size:]
}

// MetadataOf reads metadata that is stored apart from its value.
func MetadataOf(stored string) Metadata {
	// The format's own examples leave the one offset out of an empty dictionary.
	if len(stored) == len(NoNames)-1 && stored[0]&versionMask == version && stored[1] == 0 {
		return NoNames
	}
	metadata, _ := Split(stored)
	return metadata
}

// width returns the bytes of the count, and of each offset.
func (m Metadata) width() int { return int(m[0]>>6) + 1 }

// name returns the name that has an ID, or false if there is none.
func (m Metadata) name(id int) (string, bool) {
	if m == "" {
		return "", false
	}
	data, width := string(m), m.width()
	count := unsigned(data, 1, width)
	if id >= count {
		return "", false
	}
	names := data[1+width*(count+2):]
	start := unsigned(data, 1+width*(id+1), width)
	end := unsigned(data, 1+width*(id+2), width)
	if start > end || end > len(names) {
		return "", false
	}
	return names[start:end], true
}
