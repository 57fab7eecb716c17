//go:build !amd64 || purego

package encoding

func withinGroups(values []int64, limit int64) bool { return withinGo(values, limit) }

func widenGroups(dst []int64, src []int32) { widenGo(dst, src) }

func spreadGroups[T any](rows []T, present []byte, n int) { spreadGroupsGo(rows, present, n) }
