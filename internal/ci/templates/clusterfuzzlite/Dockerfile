FROM gcr.io/oss-fuzz-base/base-builder-go

# The image's own Go is older than gnaw needs. The go command fetches a later one still, if go.mod asks for it.
COPY --from=golang:<% .GoVersion %> /usr/local/go /opt/go
ENV PATH=/opt/go/bin:$PATH GOROOT=/opt/go GOTOOLCHAIN=auto

COPY . $SRC/<% .Project %>
WORKDIR $SRC/<% .Project %>
COPY ./.clusterfuzzlite/build.sh $SRC/
