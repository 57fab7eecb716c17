package mysql

import (
	"crypto/tls"
	"encoding/pem"
	"io"
	"log"
	"net"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"testing"

	"github.com/sqlc-go/sqlc-go/runtime/source/jdbc"
)

func TestTLSPropertiesMeanWhatTheyDoInJDBC(t *testing.T) {
	server := httptest.NewUnstartedServer(nil)
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()
	issuer := filepath.Join(t.TempDir(), "ca.pem")
	if err := os.WriteFile(issuer, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}), 0o600); err != nil {
		t.Fatal(err)
	}
	// outcome shakes hands with the server as if it had the URL's host name. Its certificate is for 127.0.0.1.
	outcome := func(text string) string {
		address, err := url.Parse(text)
		if err != nil {
			t.Fatal(err)
		}
		config, err := configure(jdbc.PropertiesOf(*address), *address)
		switch {
		case err != nil:
			return "invalid"
		case config.TLS == nil:
			return "plain"
		}
		config.TLS.ServerName = address.Hostname()
		conn, err := net.Dial("tcp", server.Listener.Addr().String())
		if err != nil {
			t.Fatal(err)
		}
		defer conn.Close()
		switch {
		case tls.Client(conn, config.TLS).Handshake() != nil:
			return "distrusted"
		case config.AllowFallbackToPlaintext:
			return "optional"
		default:
			return "encrypted"
		}
	}
	trusted := "&serverSslCert=" + url.QueryEscape(issuer)
	for text, want := range map[string]string{
		"mysql://db/":                                                     "optional",
		"mysql://db/?useSSL=true":                                         "optional",
		"mysql://db/?useSSL=false&requireSSL=true":                        "plain",
		"mysql://db/?useSSL=true&requireSSL=true":                         "encrypted",
		"mysql://db/?useSSL=false&sslmode=required":                       "encrypted",
		"mysql://db/?useSSL=true&verifyServerCertificate=true":            "distrusted",
		"mysql://db/?verifyServerCertificate=true" + trusted:              "encrypted",
		"mysql://db/?sslMode=VERIFY_CA":                                   "distrusted",
		"mysql://db/?sslMode=VERIFY_CA" + trusted:                         "encrypted",
		"mysql://db/?sslMode=VERIFY_IDENTITY" + trusted:                   "distrusted",
		"mysql://127.0.0.1/?sslMode=VERIFY_IDENTITY" + trusted:            "encrypted",
		"mysql://db/?tls=true":                                            "distrusted",
		"mysql://db/?tls=false&sslMode=REQUIRED":                          "invalid",
		"mysql://db/?sslMode=VERIFY":                                      "invalid",
		"mysql://db/?tlsVersions=TLSv1.1":                                 "invalid",
		"mariadb://db/?useSsl=true" + trusted:                             "distrusted",
		"mariadb://db/?useSsl=true&trustServerCertificate=true":           "encrypted",
		"mariadb://db/?useSsl&disableSslHostnameVerification=1" + trusted: "encrypted",
	} {
		if got := outcome(text); got != want {
			t.Errorf("%s is %s, want %s", text, got, want)
		}
	}
}
