package draw

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"net"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"time"
)

// All functions for certificates take a common name first. Those of a CA then take the days, and the others
// addresses, host names and the days. After that may come the CA that signs, and then a key.

// Signer returns the CA that a call signs with, if any.
func (u *Use) Signer() (ca Draw, signs bool) {
	if !strings.HasPrefix(u.Function, "genSignedCert") {
		return Draw{}, false
	}
	return drawOf(reflect.ValueOf(u.Arguments[4])), true
}

// LacksKey reports whether a draw is a certificate that was read back without its key.
func (d Draw) LacksKey() bool { return !d.Expires.IsZero() && d.Key == "" }

func (u *Use) judgeCertificate(earlier Draw, now time.Time) Verdict {
	held := parseCertificate(earlier.Value)
	switch {
	case held == nil:
		return Differs
	case held.NotAfter.Before(now):
		return Due
	case earlier.Arguments == u.Digest():
		return Fits
	case !u.hasNamesOf(held):
		return Due
	case !u.hasSignerOf(held), strings.HasSuffix(u.Function, "WithKey") && !isPair(earlier.Value, argument[string](u, len(u.Arguments)-1)):
		return Follows
	case earlier.Arguments == "":
		return Fits
	}
	// What is left is the number of days.
	return Differs
}

func (u *Use) hasNamesOf(held *x509.Certificate) bool {
	wanted, names := []string{}, slices.Clone(held.DNSNames)
	for _, address := range argument[[]any](u, 1) {
		wanted = append(wanted, net.ParseIP(fmt.Sprint(address)).String())
	}
	for _, host := range argument[[]any](u, 2) {
		wanted = append(wanted, fmt.Sprint(host))
	}
	for _, address := range held.IPAddresses {
		names = append(names, address.String())
	}
	slices.Sort(wanted)
	slices.Sort(names)
	return held.Subject.CommonName == argument[string](u, 0) && held.IsCA == strings.HasPrefix(u.Function, "genCA") && slices.Equal(wanted, names)
}

func (u *Use) hasSignerOf(held *x509.Certificate) bool {
	signer := held
	if ca, signs := u.Signer(); signs {
		signer = parseCertificate(ca.Value)
	}
	return signer != nil && signer.CheckSignature(held.SignatureAlgorithm, held.RawTBSCertificate, held.Signature) == nil
}

func isPair(certificate, key string) bool {
	_, err := tls.X509KeyPair([]byte(certificate), []byte(key))
	return err == nil
}

// parseCertificate returns nil for a text that is none.
func parseCertificate(text string) *x509.Certificate {
	block, _ := pem.Decode([]byte(text))
	if block == nil {
		return nil
	}
	parsed, _ := x509.ParseCertificate(block.Bytes)
	return parsed
}

var (
	// PEM matches a certificate or a key, however it is indented or quoted.
	PEM         = regexp.MustCompile(`-----BEGIN ([A-Z ]+)-----([^-]*)-----END [A-Z ]+-----`)
	lineBreaks  = regexp.MustCompile(`\s|\\[rn]`)
	pemInBase64 = regexp.MustCompile(`LS0tLS1CRUdJTi[A-Za-z0-9+/]+=*`)
)

// certificatesIn returns each certificate in some texts, with its key if they hold that too.
func certificatesIn(texts []string) (found []Draw) {
	all := pemInBase64.ReplaceAllStringFunc(strings.Join(texts, "\n"), func(encoded string) string {
		decoded, _ := base64.StdEncoding.DecodeString(encoded)
		return string(decoded)
	})
	var blocks []string
	for _, match := range PEM.FindAllStringSubmatch(all, -1) {
		data, _ := base64.StdEncoding.DecodeString(lineBreaks.ReplaceAllString(match[2], ""))
		blocks = append(blocks, string(pem.EncodeToMemory(&pem.Block{Type: match[1], Bytes: data})))
	}
	for _, block := range blocks {
		if parsed := parseCertificate(block); parsed != nil {
			d := Draw{Value: block, Expires: parsed.NotAfter}
			if at := slices.IndexFunc(blocks, func(key string) bool { return isPair(block, key) }); at >= 0 {
				d.Key = blocks[at]
			}
			found = append(found, d)
		}
	}
	return found
}
