package secret

import (
	"slices"
	"testing"

	"kazma/core/config"
)

func TestWhichValuesOfAFileAreSecret(t *testing.T) {
	const token, keyLine = "9f8a7b6c5d4e3f2a1b0c", "MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7"
	for text, want := range map[string][]string{
		"DEBUG=true\nPORT=3000\nNODE_ENV=development\nDB_PASSWORD=postgres\nHOST=localhost\nAPP_NAME=my-shop-backend-v2":    nil,
		"TOKEN_URL=https://auth.example.com/oauth2/token\nKEY_FILE=./certs/dev.pem\nMODEL=text-embedding-3-small\nAPI_KEY=": nil,
		"PASSWORD_HASHER=bcrypt_sha256\nIMAGE=python:3.12-slim-bookworm\nSECRET=${OTHER_VARIABLE}":                          nil,
		"export DB_PASSWORD='hunter 22' # mine\r\n":                                                                         {"hunter 22"},
		"SECRET_KEY=supersecretvalue # mine":                                                                                {"supersecretvalue"},
		"declare -x A=" + token + "\nset B=x" + token:                                                                       {token, "x" + token},
		"db.example.com:5432:shop:app:pa55word!":                                                                            {"pa55word!"},
		"KEYS=\"first\nsk-" + token + "\"\nsome-ordinary-words-v2":                                                          {"sk-" + token},
		"# STRIPE=" + token: {token},
		"DATABASE_URL=postgres://app:s3cr%40t99@db:5432/shop":                           {"s3cr%40t99", "s3cr@t99"},
		"HOOK=https://hooks.example.com/services/" + token:                              {token},
		"//registry.example.com/:_authToken=npm_" + token:                               {"npm_" + token},
		"machine example.com login me password pa55word!":                               {"pa55word!"},
		"https://" + token + "@example.com":                                             {token},
		"-----BEGIN PRIVATE KEY-----\n" + keyLine + "\n-----END PRIVATE KEY-----\n":     {keyLine},
		"-----BEGIN CERTIFICATE-----\n" + keyLine + "\n-----END CERTIFICATE-----\n":     nil,
		"\textraheader = AUTHORIZATION: basic " + token + "\n\turl = https://h.example": {token},
	} {
		var got []string
		for _, v := range valuesInFile("env", text, true) {
			got = append(got, v.text)
		}
		if !slices.Equal(slices.Compact(got), want) {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestWhichNamesAreSecret(t *testing.T) {
	settings, err := config.Load(config.Host{ConfigHome: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]bool{
		"/w/.env": true, "/w/api/.ENV.local": true, "/w/prod.env": true, "/w/id_ed25519": true, "/w/.aws/credentials": true,
		"/w/.env.example": false, "/w/id_ed25519.pub": false, "/w/env.go": false, "/w/credentials": false, "credentials": false,
	} {
		if got := NewVault("/w", settings).HasSecretName(name); got != want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}
