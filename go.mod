module github.com/sqlc-go/sqlc-go

go 1.26.0
