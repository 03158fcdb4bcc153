// Go skips a folder that has this file. Without it, `go build ./...` would fail in a module with holcheck in its
// node_modules, since the adapter's import of the kcp package is a placeholder.
module holport
