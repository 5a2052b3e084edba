package httpfuzz

import (
	"bytes"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
)

// LoadSpec reads an OpenAPI 3 file in YAML or JSON, with the local files that it refers to.
// A spec that is invalid or refers to a remote file is an error that names the place.
func LoadSpec(path string) (*Spec, error) {
	spec, err := load(path)
	if err != nil {
		return nil, fmt.Errorf("httpfuzz: %s: %w", path, err)
	}
	return spec, nil
}

func load(path string) (*Spec, error) {
	var files localFiles
	loader := openapi3.NewLoader()
	loader.ReadFromURIFunc, loader.IncludeOrigin = files.read, true
	doc, err := loader.LoadFromFile(path)
	if err != nil {
		return nil, err
	}
	if !strings.HasPrefix(doc.OpenAPI, "3.") {
		return nil, errors.New(`the field "openapi" must name a version 3; Swagger 2 is not read`)
	}
	// An example that has drifted from its schema only makes an invalid request.
	if err := doc.Validate(loader.Context, openapi3.DisableExamplesValidation()); err != nil {
		return nil, err
	}
	bounds, err := restoreNumbers(doc, files)
	if err != nil {
		return nil, err
	}
	return newSpec(doc, bounds)
}

// localFiles reads the files of a spec, and keeps them to say where a reference stands and how a number is written.
type localFiles []localFile

type localFile struct {
	path, location string
	text           []byte
}

func (f *localFiles) read(loader *openapi3.Loader, location *url.URL) ([]byte, error) {
	text, err := openapi3.ReadFromFile(loader, location)
	if errors.Is(err, openapi3.ErrURINotSupported) {
		return nil, fmt.Errorf("%s refers to the remote file %s; keep a copy beside the spec", f.place(location), location)
	}
	text = bytes.TrimPrefix(text, []byte("\ufeff"))
	*f = append(*f, localFile{filepath.FromSlash(location.Path), location.String(), text})
	return text, err
}

func (f localFiles) place(remote *url.URL) string {
	address := []byte("//" + remote.Host + remote.EscapedPath())
	for _, file := range f {
		if before, _, ok := bytes.Cut(file.text, address); ok {
			return fmt.Sprintf("%s:%d", file.path, 1+bytes.Count(before, []byte("\n")))
		}
	}
	return "a $ref"
}
