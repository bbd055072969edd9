module skua/ports

go 1.22
