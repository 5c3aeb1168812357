# The modules that have a public API.
public_modules=annotations,core,servlet-filter,spring-boot-starter,grpc
