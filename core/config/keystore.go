package config

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/pelletier/go-toml/v2"
	"github.com/zalando/go-keyring"
)

// The values of Model.KeyStore.
const (
	InKeyring = "keyring"
	InFile    = "file"
)

// keyringService is the name under which the system's keyring lists Kazma's keys.
const keyringService = "kazma"

func (c Config) keyFile() string { return filepath.Join(c.Dir, "keys.toml") }

func (c Config) describeKeyStore(store string) string {
	if store == InKeyring {
		return "the system's keyring"
	}
	return c.keyFile()
}

// readKeyFile returns the keys in the key file, by base URL.
func (c Config) readKeyFile() (map[string]string, error) {
	keys := map[string]string{}
	data, err := os.ReadFile(c.keyFile())
	if errors.Is(err, fs.ErrNotExist) {
		return keys, nil
	}
	if err == nil && toml.Unmarshal(data, &keys) != nil { // the parser's error may quote a key
		err = fmt.Errorf("%s is damaged; remove it, and set the model up again", c.keyFile())
	}
	return keys, err
}

// loadKeyFile makes the stored keys known, so that they are masked even if no model is used.
func (c Config) loadKeyFile() {
	keys, _ := c.readKeyFile() // FetchKey reports the error
	for _, key := range keys {
		c.saved.addKey(key)
	}
}

// FetchKey returns a model with its stored key, if it has one. The keyring may ask the user to unlock it.
func (c Config) FetchKey(ctx context.Context, m Model) (Model, error) {
	var err error
	switch {
	case m.APIKey != "" || m.KeyStore == "":
		return m, nil
	case m.KeyStore == InKeyring:
		m.APIKey, err = c.askKeyring(ctx, func() (string, error) { return keyring.Get(keyringService, m.BaseURL) })
	default:
		var keys map[string]string
		keys, err = c.readKeyFile()
		m.APIKey = keys[m.BaseURL]
	}
	if m.APIKey == "" {
		return m, fmt.Errorf("the key for %s cannot be read from %s: %w; set the model up again in the screen, or set KAZMA_API_KEY",
			m.Host(), m.KeySource, cmp.Or(err, errors.New("it is not there")))
	}
	c.saved.addKey(m.APIKey)
	return m, nil
}

// storeKey stores a server's key in the keyring, or if that fails in the key file, and returns which.
func (c Config) storeKey(ctx context.Context, baseURL, key string) (store string, err error) {
	c.saved.addKey(key)
	_, err = c.askKeyring(ctx, func() (string, error) { return "", keyring.Set(keyringService, baseURL, key) })
	if err == nil || ctx.Err() != nil {
		return InKeyring, err
	}
	keys, err := c.readKeyFile()
	if err != nil {
		return "", err
	}
	keys[baseURL] = key
	data, err := toml.Marshal(keys)
	if err != nil {
		return "", err
	}
	return InFile, ReplaceFile(c.keyFile(), data, 0o600)
}

// askKeyring makes one request of the system's keyring, and gives up if that takes too long.
func (c Config) askKeyring(ctx context.Context, request func() (string, error)) (string, error) {
	// Without a session bus, the library would start one that holds no keyring.
	if runtime.GOOS != "darwin" && runtime.GOOS != "windows" && c.Getenv("DBUS_SESSION_BUS_ADDRESS") == "" {
		return "", errors.New("this session has no keyring")
	}
	type answer struct {
		text string
		err  error
	}
	answered := make(chan answer, 1)
	go func() {
		text, err := request()
		answered <- answer{text, err}
	}()
	select {
	case a := <-answered:
		return a.text, a.err
	case <-time.After(time.Minute):
		return "", errors.New("it was not unlocked within a minute")
	case <-ctx.Done():
		return "", ctx.Err()
	}
}
