package layer

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"strconv"
	"strings"
)

const anyName = "a"

// member returns the layer of one file of an archive: mostly its content, and else its name.
func member(name string, content []byte, r *rand.Rand, wrap func(dst []byte, name string, content []byte) []byte) *Layer {
	if r.IntN(4) > 0 {
		return &Layer{content, func(dst, content []byte) []byte { return wrap(dst, name, content) }}
	}
	return &Layer{[]byte(name), func(dst, other []byte) []byte {
		// A target may really unpack it. Only package escape leads a name out, and that call is stopped.
		if bytes.Contains(other, []byte("..")) || bytes.IndexAny(other, `/\`) == 0 {
			return wrap(dst, name, content)
		}
		return wrap(dst, string(other), content)
	}}
}

func findInZip(text []byte, r *rand.Rand) *Layer {
	archive, _ := zip.NewReader(bytes.NewReader(text), int64(len(text))) // A name that is not local is no reason to stop.
	if archive == nil || len(archive.File) == 0 {
		return nil
	}
	file, index := archive.File[0], len(archive.File) // At that index it becomes one more.
	if r.IntN(8) > 0 {
		index = r.IntN(index)
		file = archive.File[index]
	}
	var content []byte
	if opened, err := file.Open(); err == nil {
		content, _ = io.ReadAll(io.LimitReader(opened, maxContent)) // What comes before an error will do.
	}
	return member(file.Name, content, r, func(dst []byte, name string, content []byte) []byte {
		return appendZip(dst, archive.File, index, name, content)
	})
}

// appendZip appends an archive of some files, with another at an index. What cannot be written is left out.
func appendZip(dst []byte, files []*zip.File, index int, name string, content []byte) []byte {
	out := bytes.NewBuffer(dst)
	w := zip.NewWriter(out)
	for i := range max(len(files), index+1) {
		if i != index {
			_ = w.Copy(files[i])
		} else if file, err := w.CreateHeader(&zip.FileHeader{Name: name}); err == nil {
			_, _ = file.Write(content)
		}
	}
	_ = w.Close()
	return out.Bytes()
}

// A tarHeader is written here since package tar would bring cgo into every worker, through os/user.
type tarHeader [512]byte

func (h *tarHeader) name() []byte     { return h[:100] }
func (h *tarHeader) size() []byte     { return h[124:136] }
func (h *tarHeader) checksum() []byte { return h[148:156] }
func (h *tarHeader) magic() []byte    { return h[257:265] }

func newTarHeader() (h tarHeader) {
	copy(h[100:], "0000644")
	copy(h.magic(), "ustar\x0000")
	return h
}

// tarPadding returns how many bytes fill the last block of a file.
func tarPadding(size int) int { return -size & (len(tarHeader{}) - 1) }

func findInTar(text []byte, r *rand.Rand) (chosen *Layer) {
	var h tarHeader
	for at, n := 0, 1; copy(h[:], text[at:]) == len(h) && bytes.HasPrefix(h.magic(), []byte("ustar")); n++ {
		size, err := strconv.ParseUint(strings.Trim(string(h.size()), " \x00"), 8, 30)
		from, start, header := at, at+len(h), h
		if err != nil {
			break
		}
		at = min(len(text), start+int(size)+tarPadding(int(size)))
		if after := text[at:]; r.IntN(n) == 0 {
			name, _, _ := strings.Cut(string(h.name()), "\x00")
			chosen = member(name, text[start:min(len(text), start+int(size))], r, func(dst []byte, name string, content []byte) []byte {
				return append(appendMember(append(dst, text[:from]...), header, name, content), after...)
			})
		}
	}
	return chosen
}

func appendMember(dst []byte, h tarHeader, name string, content []byte) []byte {
	clear(h.name()[copy(h.name(), name):])
	copy(h.size(), fmt.Sprintf("%011o\x00", len(content)))
	copy(h.checksum(), "        ")
	var sum int
	for _, b := range h {
		sum += int(b)
	}
	copy(h.checksum(), fmt.Sprintf("%06o\x00", sum))
	return append(append(append(dst, h[:]...), content...), make([]byte, tarPadding(len(content)))...)
}
