package main

import (
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"
)

// These two are the go command's GOCACHEPROG protocol: see `go doc cmd/go/internal/cacheprog`.
type cacheRequest struct {
	ID       int64
	Command  string
	ActionID []byte
	OutputID []byte
	BodySize int64
}

type cacheReply struct {
	ID            int64
	Err           string   `json:",omitempty"`
	KnownCommands []string `json:",omitempty"`
	Miss          bool     `json:",omitempty"`
	OutputID      []byte   `json:",omitempty"`
	Size          int64    `json:",omitempty"`
	DiskPath      string   `json:",omitempty"`
}

// serveCache is a build cache that reads from all the layers, and writes only to the first.
// Each is laid out like the go command's own cache, which can therefore be one of them.
func serveCache(layers []string) error {
	requests, replies := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	answer := cacheReply{KnownCommands: []string{"get", "put", "close"}}
	for {
		if err := replies.Encode(answer); err != nil {
			return err
		}
		var asked cacheRequest
		var body []byte
		err := requests.Decode(&asked)
		if err == nil && asked.BodySize > 0 {
			err = requests.Decode(&body)
		}
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		answer = cacheReply{}
		switch asked.Command {
		case "get":
			answer = lookUp(layers, asked.ActionID)
		case "put":
			answer.DiskPath = cachePath(layers[0], asked.OutputID, "-d")
			entry := fmt.Sprintf("v1 %x %x %20d %20d\n", asked.ActionID, asked.OutputID, len(body), time.Now().UnixNano())
			if err = writeWhole(answer.DiskPath, body); err == nil {
				err = writeWhole(cachePath(layers[0], asked.ActionID, "-a"), []byte(entry))
			}
			if err != nil {
				answer.Err = err.Error()
			}
		}
		answer.ID = asked.ID
	}
}

func lookUp(layers []string, action []byte) cacheReply {
	for _, layer := range layers {
		var found cacheReply
		entry, _ := os.ReadFile(cachePath(layer, action, "-a"))
		if _, err := fmt.Sscanf(string(entry), "v1 %x %x %d", new([]byte), &found.OutputID, &found.Size); err != nil {
			continue
		}
		found.DiskPath = cachePath(layer, found.OutputID, "-d")
		if info, err := os.Stat(found.DiskPath); err == nil && info.Size() == found.Size {
			return found
		}
	}
	return cacheReply{Miss: true}
}

func cachePath(layer string, id []byte, suffix string) string {
	name := hex.EncodeToString(id)
	return filepath.Join(layer, name[:2], name+suffix)
}

// writeWhole never shows half a file to another build that is reading the layer.
func writeWhole(path string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	draft, err := os.CreateTemp(filepath.Dir(path), "draft")
	if err != nil {
		return err
	}
	_, err = draft.Write(content)
	if err = errors.Join(err, draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), path)
}
