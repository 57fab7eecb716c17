package main

import (
	"encoding/json"
	"errors"
	"log"
	"net/http"

	"github.com/sqlc-go/sqlc-go/runtime/prepared"
)

func reply[T any](w http.ResponseWriter, result T, err error) {
	switch {
	case errors.Is(err, prepared.ErrNoRows):
		http.Error(w, "there is no such row", http.StatusNotFound)
	case err != nil:
		log.Print(err)
		http.Error(w, "the query failed", http.StatusInternalServerError)
	default:
		w.Header().Set("Content-Type", "application/json")
		if err := json.NewEncoder(w).Encode(result); err != nil {
			log.Print(err)
		}
	}
}

// replyAll sends [] and not null, if there are no rows.
func replyAll[T any](w http.ResponseWriter, rows []T, err error) {
	reply(w, append([]T{}, rows...), err)
}
