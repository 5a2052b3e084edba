module durable

go 1.18
