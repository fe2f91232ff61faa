export X = a
ifndef X
X ?= b
endif
# X
test:
	X=$${X:-c} run
