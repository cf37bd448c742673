package link

import (
	"crypto/ed25519"
	"crypto/hkdf"
	"crypto/rand"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"math/big"
	"slices"
)

// ErrWrongKey means that one end does not accept the key that the other proved.
var ErrWrongKey = errors.New("the two ends hold different group keys; copy one key file to every member")

// newTLS makes the settings of both ends. Each secret yields one signing key. TLS has the
// peer sign the handshake with the key in its certificate, so comparing that key with ours
// proves that it holds the secret. Names and dates in the certificate mean nothing.
func newTLS(key Key) (*tls.Config, error) {
	if key.IsZero() {
		return nil, errors.New("a link needs a group key")
	}
	var signers []ed25519.PrivateKey
	for _, s := range key.secrets() {
		seed, err := hkdf.Key(sha256.New, s[:], nil, "primus link identity", ed25519.SeedSize)
		if err != nil {
			return nil, err
		}
		signers = append(signers, ed25519.NewKeyFromSeed(seed))
	}
	blank := &x509.Certificate{SerialNumber: big.NewInt(1)}
	certificate, err := x509.CreateCertificate(rand.Reader, blank, blank, signers[0].Public(), signers[0])
	if err != nil {
		return nil, err
	}
	return &tls.Config{
		MinVersion:         tls.VersionTLS13,
		Certificates:       []tls.Certificate{{Certificate: [][]byte{certificate}, PrivateKey: signers[0]}},
		ClientAuth:         tls.RequireAnyClientCert,
		InsecureSkipVerify: true, // There is no authority to ask; VerifyConnection decides.
		VerifyConnection: func(state tls.ConnectionState) error {
			proved, _ := state.PeerCertificates[0].PublicKey.(ed25519.PublicKey)
			if !slices.ContainsFunc(signers, func(s ed25519.PrivateKey) bool { return proved.Equal(s.Public()) }) {
				return ErrWrongKey
			}
			return nil
		},
		// A guard's release waits for a handshake, and this exchange is the quickest.
		CurvePreferences:            []tls.CurveID{tls.X25519},
		SessionTicketsDisabled:      true,
		DynamicRecordSizingDisabled: true,
	}, nil
}
