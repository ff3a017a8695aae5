package web

import (
	"crypto/subtle"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"strings"
)

// contentSecurityPolicy lets the page load resources only from this server, and forbids assigning strings as HTML.
const contentSecurityPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"

// authorizer decides who may make a request.
type authorizer struct {
	// A script sends the token. A browser exchanges the token for the cookie and the page key.
	// Browsers send a cookie to every port of the host, so the cookie alone only gives access
	// to the page's own files. API calls also need the page key, which the page keeps in
	// storage that only its origin can read.
	token, cookie, pageKey string
	// listenHost is the host that the user asked to listen on.
	listenHost string
	local      bool
}

// authorize reports whether a request may go on, and otherwise answers it.
func (a authorizer) authorize(c *call) bool {
	header, r := c.out.Header(), c.in
	header.Set("Content-Security-Policy", contentSecurityPolicy)
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Referrer-Policy", "no-referrer")
	header.Set("Cross-Origin-Resource-Policy", "same-origin")
	header.Set("Cache-Control", "no-store")

	host := url.URL{Host: r.Host}
	// Browsers share a host's cookies among its ports, so each server needs its own name.
	cookieName := "kazma_" + host.Port()
	cookie, _ := r.Cookie(cookieName)
	scheme, bearer, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	isEntryPage := r.Method == http.MethodGet && (r.URL.Path == "/ide" || r.URL.Path == "/")
	hasCookie := cookie != nil && secretsEqual(cookie.Value, a.cookie)
	isAsset := isEntryPage || r.Method == http.MethodGet && (strings.HasPrefix(r.URL.Path, "/static/") || r.URL.Path == "/api/openapi.yaml")
	switch {
	case !a.acceptsHost(host.Hostname()):
		c.fail(statusErrorf(http.StatusForbidden, "the Host %q is not this server; use the address that `kazma serve` printed", r.Host))
	case isCrossSite(r, isEntryPage):
		c.fail(statusErrorf(http.StatusForbidden, "the request comes from another site; only Kazma's own page may call this server"))
	case isEntryPage && secretsEqual(r.URL.Query().Get("token"), a.token):
		http.SetCookie(c.out, &http.Cookie{Name: cookieName, Value: a.cookie, Path: "/", HttpOnly: true, SameSite: http.SameSiteStrictMode})
		http.Redirect(c.out, r, "/ide#key="+a.pageKey, http.StatusSeeOther)
	case strings.EqualFold(scheme, "Bearer") && secretsEqual(strings.TrimSpace(bearer), a.token):
		return true
	case hasCookie && (isAsset || secretsEqual(r.Header.Get("Kazma-Page-Key"), a.pageKey)):
		return true
	case isEntryPage:
		header.Set("WWW-Authenticate", "Bearer")
		http.Error(c.out, "Kazma needs its token. Open the whole URL that `kazma serve` printed: each run has a new one.", http.StatusUnauthorized)
	default:
		header.Set("WWW-Authenticate", "Bearer")
		c.fail(statusErrorf(http.StatusUnauthorized, "the token is missing or wrong; send the one that `kazma serve` printed, as Authorization: Bearer TOKEN"))
	}
	return false
}

func secretsEqual(given, secret string) bool {
	return subtle.ConstantTimeCompare([]byte(given), []byte(secret)) == 1
}

// acceptsHost reports whether a host name refers to this server. Any other name could be a DNS
// rebinding attack on the browser's same-origin rule. The port is not checked, since a tunnel
// may change it.
func (a authorizer) acceptsHost(host string) bool {
	if addr, err := netip.ParseAddr(host); err == nil {
		return addr.IsLoopback() || !a.local
	}
	if strings.EqualFold(host, "localhost") || host != "" && strings.EqualFold(host, a.listenHost) {
		return true
	}
	machine, err := os.Hostname()
	return !a.local && err == nil && strings.EqualFold(host, machine)
}

// isCrossSite reports whether another site's page made a request. Following a link to the entry
// page does not count.
func isCrossSite(r *http.Request, isEntryPage bool) bool {
	if origin := r.Header.Get("Origin"); origin != "" {
		return origin != "http://"+r.Host && origin != "https://"+r.Host
	}
	site := r.Header.Get("Sec-Fetch-Site")
	return (site == "cross-site" || site == "same-site") && (!isEntryPage || r.Header.Get("Sec-Fetch-Mode") != "navigate")
}
