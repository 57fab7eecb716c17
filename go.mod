module github.com/sqlc-go/sqlc-go

go 1.26.0

require (
	github.com/cespare/xxhash/v2 v2.3.0 // indirect
	github.com/dlclark/regexp2/v2 v2.13.3 // indirect
	golang.org/x/text v0.44.0 // indirect
)
