package mysql

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"os"
	"strings"

	"github.com/go-sql-driver/mysql"

	"github.com/sqlc-go/sqlc-go/runtime/source/jdbc"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// sslMode is how much of TLS a connection insists on.
type sslMode int

const (
	unspecified sslMode = iota
	disabled
	preferred
	required
	verifyCA // the certificate's issuer, but not the host's name
	verifyIdentity
)

// sslModes has the names of MySQL's JDBC driver, and then those of MariaDB's.
var sslModes = map[string]sslMode{
	"disabled": disabled, "preferred": preferred, "required": required, "verify_ca": verifyCA, "verify_identity": verifyIdentity,
	"disable": disabled, "trust": required, "verify-ca": verifyCA, "verify-full": verifyIdentity,
	"false": disabled, "true": verifyIdentity,
}

func takeSSLMode(p *jdbc.Properties, scheme string) sslMode {
	older := takeOlderSSLMode(p, scheme)
	text := p.Text("sslMode")
	mode, known := sslModes[strings.ToLower(text)]
	if text != "" && !known {
		p.Fail(badProperty("the option `sslMode` must be DISABLED, PREFERRED, REQUIRED, VERIFY_CA or VERIFY_IDENTITY, not %q", text))
	}
	return cmp.Or(mode, older)
}

// takeOlderSSLMode reads the properties that came before sslMode. To MySQL's driver, useSSL alone only prefers TLS.
// To MariaDB's it means every check.
func takeOlderSSLMode(p *jdbc.Properties, scheme string) sslMode {
	_, given := p.Rest.Lookup("useSSL")
	use := p.Flag("useSSL", true)
	require := p.Flag("requireSSL", false)
	verify := p.Flag("verifyServerCertificate", false)
	trust := p.Flag("trustServerCertificate", false)
	anyHost := p.Flag("disableSslHostnameVerification", false)
	switch {
	case !use:
		return disabled
	case given && trust && !verify:
		return required
	case given && anyHost:
		return verifyCA
	case given && scheme == "mariadb":
		return verifyIdentity
	case verify:
		return verifyCA
	case require:
		return required
	case given:
		return preferred
	default:
		return unspecified
	}
}

// takeTLS returns what the JDBC drivers' properties say about TLS, as a change to the Go driver's configuration.
func takeTLS(p *jdbc.Properties, scheme string) mysql.Option {
	mode, issuers := takeSSLMode(p, scheme), takeIssuers(p)
	var oldest, newest uint16
	for _, name := range []string{"tlsVersions", "enabledTLSProtocols", "enabledSslProtocolSuites"} {
		if list := p.Text(name); list != "" {
			oldest, newest = versionRange(p, name, list)
		}
	}
	if _, native := p.Rest.Lookup("tls"); native {
		if mode != unspecified || issuers != nil || oldest != 0 {
			p.Fail(badProperty("the option `tls` cannot go with `sslMode`, `useSSL` or their like"))
		}
		return func(*mysql.Config) error { return nil }
	}
	if issuers != nil && mode == unspecified {
		mode = verifyIdentity
	} else if issuers != nil && mode == preferred {
		mode = verifyCA // or the certificate would be of no use
	}
	return func(config *mysql.Config) error {
		if mode == disabled {
			return nil
		}
		config.TLS = &tls.Config{RootCAs: issuers, MinVersion: oldest, MaxVersion: newest, InsecureSkipVerify: mode != verifyIdentity}
		config.AllowFallbackToPlaintext = mode <= preferred
		if mode == verifyCA {
			config.TLS.VerifyConnection = func(state tls.ConnectionState) error { return verifyChain(state.PeerCertificates, issuers) }
		}
		return nil
	}
}

func verifyChain(chain []*x509.Certificate, issuers *x509.CertPool) error {
	options := x509.VerifyOptions{Roots: issuers, Intermediates: x509.NewCertPool()}
	for _, certificate := range chain[1:] {
		options.Intermediates.AddCert(certificate)
	}
	_, err := chain[0].Verify(options)
	return err
}

// takeIssuers returns nil if the system's are to be trusted.
func takeIssuers(p *jdbc.Properties) *x509.CertPool {
	path := p.Text("serverSslCert")
	if path == "" {
		return nil
	}
	content, err := os.ReadFile(path)
	issuers := x509.NewCertPool()
	if err != nil {
		p.Fail(sqlerr.Wrap(err, invalidValue, "the option `serverSslCert` must name a file"))
	} else if !issuers.AppendCertsFromPEM(content) {
		p.Fail(badProperty("the file of the option `serverSslCert` holds no certificate in PEM form"))
	}
	return issuers
}

// versionRange leaves out the versions before 1.2, as today's JDBC drivers do.
func versionRange(p *jdbc.Properties, name, list string) (oldest, newest uint16) {
	has12, has13 := strings.Contains(list, "TLSv1.2"), strings.Contains(list, "TLSv1.3")
	switch {
	case has12 && has13:
		return tls.VersionTLS12, tls.VersionTLS13
	case has12:
		return tls.VersionTLS12, tls.VersionTLS12
	case !has13:
		p.Fail(badProperty("the option `%s` must list TLSv1.2 or TLSv1.3", name))
	}
	return tls.VersionTLS13, tls.VersionTLS13
}
