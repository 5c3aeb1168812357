# public_modules FOLDER
# Prints the modules with a public API that the source in FOLDER has, one on each line.
public_modules() {
  local module
  for module in annotations core servlet-filter spring-boot-starter grpc; do
    [ ! -d "$1/$module" ] || echo "$module"
  done
}
