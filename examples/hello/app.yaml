version: 1
name: hello
description: The smallest app. It greets one visitor.
body: flash
