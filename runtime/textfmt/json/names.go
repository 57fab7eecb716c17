package json

// nameIndex numbers the names of the members that are wanted from an object.
type nameIndex struct {
	names  []string
	byName map[string]int // once there are too many names to compare
}

const mostComparedNames = 12

// add gives name the next number.
func (x *nameIndex) add(name string) {
	x.names = append(x.names, name)
	if len(x.names) <= mostComparedNames {
		return
	}
	if x.byName == nil {
		x.byName = map[string]int{}
		for i, earlier := range x.names {
			x.byName[earlier] = i
		}
	}
	x.byName[name] = len(x.names) - 1
}

// find returns the last number that name was given, or -1.
func (x *nameIndex) find(name string) int {
	if x.byName != nil {
		if i, ok := x.byName[name]; ok {
			return i
		}
		return -1
	}
	for i := len(x.names) - 1; i >= 0; i-- {
		if wanted := x.names[i]; len(wanted) == len(name) && (name == "" || wanted[0] == name[0]) && wanted == name {
			return i
		}
	}
	return -1
}
