package main

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"
	"time"

	"github.com/apache/thrift/lib/go/thrift"
	hive "github.com/beltran/gohive/hiveserver"

	sqlcgo "github.com/sqlc-go/sqlc-go"
	"github.com/sqlc-go/sqlc-go/serve"
)

// fetchSize is the rows that Hive's JDBC driver asks for at a time, unless it is told otherwise.
const fetchSize = 1000

// jdbcTrial times the calls that a JDBC driver makes to fetch a result. The server and the client are both in this process.
func (t *trials) jdbcTrial() trial {
	ours := t.inSession(func(ctx context.Context, s *sqlcgo.Session) (sample, error) {
		server, err := serve.Listen(s, serve.Config{Address: "127.0.0.1:0"})
		if err != nil {
			return sample{}, err
		}
		ctx, stop := context.WithCancel(ctx)
		stopped := make(chan struct{})
		go func() {
			defer close(stopped)
			server.Serve(ctx)
		}()
		fetched, err := timeTally(func(sum *tally) error { return fetchVisits(ctx, server, sum) })
		stop()
		<-stopped
		return fetched, err
	})
	return trial{name: "jdbc_fetch", want: over(tallyInSQL, t.input("flat.parquet")), ours: ours}
}

func fetchVisits(ctx context.Context, server *serve.Server, sum *tally) error {
	socket, err := net.Dial("tcp", server.Addr().String())
	if err != nil {
		return err
	}
	defer socket.Close()
	if err := logIn(socket, server.Password()); err != nil {
		return err
	}
	protocol := thrift.NewTBinaryProtocolConf(thrift.NewTFramedTransportConf(thrift.NewStreamTransportRW(socket), nil), nil)
	client := hive.NewTCLIServiceClient(thrift.NewTStandardClient(protocol, protocol))
	session, err := succeeded(client.OpenSession(ctx, &hive.TOpenSessionReq{ClientProtocol: hive.TProtocolVersion_HIVE_CLI_SERVICE_PROTOCOL_V10}))
	if err != nil {
		return err
	}
	statement, err := succeeded(client.ExecuteStatement(ctx, &hive.TExecuteStatementReq{SessionHandle: session.SessionHandle, Statement: someColumns}))
	if err != nil {
		return err
	}
	for {
		page, err := succeeded(client.FetchResults(ctx, &hive.TFetchResultsReq{OperationHandle: statement.OperationHandle, MaxRows: fetchSize}))
		if err != nil || len(page.Results.Columns[0].I64Val.Values) == 0 {
			return err
		}
		if err := sum.addPage(page.Results.Columns); err != nil {
			return err
		}
	}
}

// logIn makes the handshake of SASL PLAIN, in which a message is a status, a length and a text.
func logIn(socket net.Conn, password string) error {
	const start, proceed, complete = 1, 2, 5
	message := func(status byte, text string) []byte {
		return append(binary.BigEndian.AppendUint32([]byte{status}, uint32(len(text))), text...)
	}
	if _, err := socket.Write(append(message(start, "PLAIN"), message(proceed, "\x00bench\x00"+password)...)); err != nil {
		return err
	}
	var reply [5]byte
	if _, err := io.ReadFull(socket, reply[:]); err != nil {
		return err
	}
	if reply != [5]byte{complete} {
		return fmt.Errorf("the server refused the login with status %d", reply[0])
	}
	return nil
}

// succeeded makes an error of a status that tells of one.
func succeeded[R interface{ GetStatus() *hive.TStatus }](response R, err error) (R, error) {
	if err == nil && response.GetStatus().StatusCode != hive.TStatusCode_SUCCESS_STATUS {
		err = errors.New(response.GetStatus().GetErrorMessage())
	}
	return response, err
}

// addPage takes rows of the query someColumns. A NULL has an empty text, which counts for nothing.
func (sum *tally) addPage(columns []*hive.TColumn) error {
	for i, id := range columns[0].I64Val.Values {
		seen, err := time.Parse(time.DateTime, columns[1].StringVal.Values[i])
		if err != nil {
			return err
		}
		sum.add(&visit{
			VisitID: id, Seen: seen, Action: columns[2].StringVal.Values[i], Latency: columns[3].I32Val.Values[i],
			Link: columns[4].StringVal.Values[i], Keywords: &columns[5].StringVal.Values[i], Risk: columns[6].DoubleVal.Values[i],
		})
	}
	return nil
}
