package draw

import (
	"bytes"
	"encoding/base64"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/Masterminds/sprig/v3"
	"golang.org/x/crypto/bcrypt"

	"terraform-provider-kubernetes/internal/report"
)

// A function is what we know of one that draws.
type function struct {
	// standIn returns one of two fixed results, for variant 0 or 1. They have the form of a true one, are equally
	// long, and differ in every character, since a chart may use only a part.
	standIn func(u *Use, variant int) string
	// couldGive reports whether a call could have had a result.
	couldGive               func(u *Use, value string) bool
	isSalted, isCertificate bool
}

var (
	certificate = function{standIn: pemOf("CERTIFICATE"), isCertificate: true}
	saltedHash  = function{standIn: hashStandIn, couldGive: isHashOf, isSalted: true}

	drawn = map[string]function{
		"randAlphaNum": characters(`[a-zA-Z0-9]`, "kQ7mR2p", "tX4vY9h"),
		"randAlpha":    characters(`[a-zA-Z]`, "kQmRpSj", "tXvYhZg"),
		"randNumeric":  characters(`[0-9]`, "7254163", "4981725"),
		"randAscii":    characters(`[ -~]`, "kQ7+mR2", "tX4/vY9"),
		"shuffle":      characters(`(?s:.)`, "kQ7mR2p", "tX4vY9h"),
		"uuidv4":       characters(`[0-9a-f-]`, "a1b2c3d4-e5f6-4a7b-8c9d-1e2f3a4b5c6d", "f6e5d4c3-b2a1-4f8e-9d7c-6b5a4f3e2d1c"),
		"randBytes":    {standIn: bytesStandIn, couldGive: isLike(bytesStandIn, `[a-zA-Z0-9+/=]`)},
		"randInt":      {standIn: endOfRange, couldGive: isInRange},

		"bcrypt": saltedHash, "htpasswd": saltedHash,
		"encryptAES":    {standIn: func(_ *Use, variant int) string { return filler(variant, 43) }, couldGive: decrypts, isSalted: true},
		"genPrivateKey": {standIn: pemOf("PRIVATE KEY"), couldGive: func(_ *Use, value string) bool { return strings.Contains(value, "PRIVATE KEY-----") }},

		"genCA": certificate, "genSelfSignedCert": certificate, "genSignedCert": certificate,
		"genCAWithKey": certificate, "genSelfSignedCertWithKey": certificate, "genSignedCertWithKey": certificate,
	}

	// The derived functions draw nothing. They are watched because no part of a result tells which draw it came from.
	checksums = []string{"sha1sum", "sha256sum", "sha512sum", "adler32sum"}
	derived   = append([]string{"derivePassword", "buildCustomCert", "decryptAES"}, checksums...)
)

// IsDerived reports whether a call's result depends on its arguments alone.
func (c Call) IsDerived() bool { return slices.Contains(derived, c.Function) }

// IsChecksum reports whether a call is of a checksum function.
func (c Call) IsChecksum() bool { return slices.Contains(checksums, c.Function) }

// HasFixedLength reports whether a call's result is as long as its stand-in, however a chart quotes it.
func (c Call) HasFixedLength() bool {
	return !slices.Contains([]string{"randAscii", "shuffle", "encryptAES"}, c.Function)
}

// StandIn returns a fixed result, for variant 0 or 1. It is the same for all equal calls, in all releases.
func (u *Use) StandIn(variant int) Draw {
	if u.IsDerived() {
		if result, err := u.Fresh(); err == nil {
			return result
		}
		// Its arguments are stand-ins, and no true certificate or cipher text.
		return Draw{Value: u.Digest(), Key: u.Digest()}
	}
	result := Draw{Value: drawn[u.Function].standIn(u, variant)}
	if drawn[u.Function].isCertificate {
		result.Key = pemOf("PRIVATE KEY")(u, variant)
	}
	return result
}

func characters(class string, variants ...string) function {
	standIn := func(u *Use, variant int) string {
		length := len(variants[variant])
		if len(u.Arguments) > 0 {
			length = max(argument[int](u, 0), len([]rune(argument[string](u, 0))))
		}
		return repeated(variants[variant], length)
	}
	return function{standIn: standIn, couldGive: isLike(standIn, class)}
}

func repeated(text string, length int) string {
	return strings.Repeat(text, length/len(text)+1)[:length]
}

func filler(variant, length int) string {
	return repeated([]string{"kQ7mR2p", "tX4vY9h"}[variant], length)
}

// isLike accepts a text of the stand-in's length, in a class of characters.
func isLike(standIn func(*Use, int) string, class string) func(*Use, string) bool {
	return func(u *Use, value string) bool {
		matches, _ := regexp.MatchString("^"+class+"*$", value)
		return matches && len([]rune(value)) == len(standIn(u, 0))
	}
}

func bytesStandIn(u *Use, variant int) string {
	return base64.StdEncoding.EncodeToString(bytes.Repeat([][]byte{{0x92}, {0x6d}}[variant], max(0, argument[int](u, 0))))
}

// endOfRange makes a comparison with the number differ too.
func endOfRange(u *Use, variant int) string { return strconv.Itoa(argument[int](u, variant) - variant) }

func isInRange(u *Use, value string) bool {
	number, err := strconv.Atoi(value)
	return err == nil && argument[int](u, 0) <= number && number < argument[int](u, 1)
}

func pemOf(label string) func(*Use, int) string {
	return func(_ *Use, variant int) string {
		return "-----BEGIN " + label + "-----\n" + filler(variant, 64-len(label)) + "\n-----END " + label + "-----\n"
	}
}

var bcryptHash = regexp.MustCompile(`\$2[aby]\$\d\d\$[./A-Za-z0-9]{53}`)

// user returns what htpasswd puts before the hash.
func (u *Use) user() string {
	if u.Function != "htpasswd" {
		return ""
	}
	return argument[string](u, 0) + ":"
}

func hashStandIn(u *Use, variant int) string { return u.user() + "$2a$10$" + filler(variant, 53) }

func isHashOf(u *Use, value string) bool {
	hash, hasUser := strings.CutPrefix(value, u.user())
	return hasUser && bcrypt.CompareHashAndPassword([]byte(hash), []byte(argument[string](u, len(u.Arguments)-1))) == nil
}

func decrypts(u *Use, value string) (does bool) {
	decrypt, _ := sprig.TxtFuncMap()["decryptAES"].(func(password, text string) (string, error))
	// Sprig panics on a text of another password.
	return report.Recovering(func() error {
		plain, err := decrypt(argument[string](u, 0), value)
		does = plain == argument[string](u, 1)
		return err
	}) == nil && does
}

// argument is zero if a call has none of that type at a position.
func argument[T any](u *Use, position int) (value T) {
	if position >= 0 && position < len(u.Arguments) {
		value, _ = u.Arguments[position].(T)
	}
	return value
}
