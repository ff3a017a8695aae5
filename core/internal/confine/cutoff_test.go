package confine

import "testing"

func TestWithoutCredentialsKeepsTheOtherSettings(t *testing.T) {
	settings := "[user]\r\n\tname = Ann\r\n[url \"https://ann:pw@example.invalid/\"]\n\tinsteadOf = git@example.invalid:\n" +
		"[credential]\n\thelper = \"!f() { \\\n echo password=pw; }; f\"\n[http]\n\textraHeader = Authorization: pw\nGOPROXY=https://pw@example.invalid\ntoken = \"pw\""
	want := "[user]\r\n\tname = Ann\r\n[url \"https://example.invalid/\"]\n\tinsteadOf = git@example.invalid:\n[credential]\n[http]\nGOPROXY=https://example.invalid\n"
	if got := string(WithoutCredentials([]byte(settings))); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
