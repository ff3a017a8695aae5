package web

import (
	"crypto/subtle"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"strings"
)

// policy lets the page load only what this server gives it, and turn no text into markup.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"

// gate decides who may make a request.
type gate struct {
	// A script sends the token. A browser exchanges it for the other two. It sends the
	// cookie to every port of the host, so alone that only loads the page's own files.
	// The page keeps its key in storage that belongs to this one origin.
	token, cookie, pageKey string
	// name is the host that the user asked to listen on.
	name  string
	local bool
}

// admit reports whether a request may go on, and otherwise answers it.
func (g gate) admit(c *call) bool {
	header, r := c.out.Header(), c.in
	header.Set("Content-Security-Policy", policy)
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Referrer-Policy", "no-referrer")
	header.Set("Cross-Origin-Resource-Policy", "same-origin")
	header.Set("Cache-Control", "no-store")

	host := url.URL{Host: r.Host}
	// Browsers share a host's cookies among its ports, so each server needs its own name.
	cookieName := "kazma_" + host.Port()
	cookie, _ := r.Cookie(cookieName)
	scheme, bearer, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	entrance := r.Method == http.MethodGet && (r.URL.Path == "/ide" || r.URL.Path == "/")
	hasCookie := cookie != nil && same(cookie.Value, g.cookie)
	isAsset := entrance || r.Method == http.MethodGet && (strings.HasPrefix(r.URL.Path, "/static/") || r.URL.Path == "/api/openapi.yaml")
	switch {
	case !g.knows(host.Hostname()):
		c.fail(refusal(http.StatusForbidden, "the Host %q is not this server; use the address that `kazma serve` printed", r.Host))
	case foreign(r, entrance):
		c.fail(refusal(http.StatusForbidden, "the request comes from another site; only Kazma's own page may call this server"))
	case entrance && same(r.URL.Query().Get("token"), g.token):
		http.SetCookie(c.out, &http.Cookie{Name: cookieName, Value: g.cookie, Path: "/", HttpOnly: true, SameSite: http.SameSiteStrictMode})
		http.Redirect(c.out, r, "/ide#key="+g.pageKey, http.StatusSeeOther)
	case strings.EqualFold(scheme, "Bearer") && same(strings.TrimSpace(bearer), g.token):
		return true
	case hasCookie && (isAsset || same(r.Header.Get("Kazma-Page-Key"), g.pageKey)):
		return true
	case entrance:
		header.Set("WWW-Authenticate", "Bearer")
		http.Error(c.out, "Kazma needs its token. Open the whole URL that `kazma serve` printed: each run has a new one.", http.StatusUnauthorized)
	default:
		header.Set("WWW-Authenticate", "Bearer")
		c.fail(refusal(http.StatusUnauthorized, "the token is missing or wrong; send the one that `kazma serve` printed, as Authorization: Bearer TOKEN"))
	}
	return false
}

func same(given, secret string) bool {
	return subtle.ConstantTimeCompare([]byte(given), []byte(secret)) == 1
}

// knows reports whether a host name means this server. Any other could be a
// stranger's, pointed here to get past the browser's same-origin rule. The port
// is free, since a tunnel may change it.
func (g gate) knows(host string) bool {
	if addr, err := netip.ParseAddr(host); err == nil {
		return addr.IsLoopback() || !g.local
	}
	if strings.EqualFold(host, "localhost") || host != "" && strings.EqualFold(host, g.name) {
		return true
	}
	machine, err := os.Hostname()
	return !g.local && err == nil && strings.EqualFold(host, machine)
}

// foreign reports whether another site's page made a request. A link to the entrance is allowed.
func foreign(r *http.Request, entrance bool) bool {
	if origin := r.Header.Get("Origin"); origin != "" {
		return origin != "http://"+r.Host && origin != "https://"+r.Host
	}
	site := r.Header.Get("Sec-Fetch-Site")
	return (site == "cross-site" || site == "same-site") && (!entrance || r.Header.Get("Sec-Fetch-Mode") != "navigate")
}
