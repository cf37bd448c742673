/* algorithm/ring.ChangRoberts. A node that a message wakes starts first, so starting in any
 * order covers that too. A node may end only after its verdict, which must be ID 1. Without
 * atomic blocks and global variables, SPIN's reduction follows a single path. */
{{range $i, $id := .IDs}}chan link{{$i}} = [{{add $i 2}}] of { byte, byte };
{{end}}
proctype Node(chan previous, next; byte self) {
	byte elected;
	byte id;
	xr previous;
	xs next;
	next ! 0, self;
	do
	:: previous ? elected, id ->
		if
		:: !elected && id < self -> next ! 0, id
		:: elected != (id == self) -> break
		:: else
		fi
	od;
	assert(id == 1);
	next ! 1, id;
end:
	previous ? elected, id;
	assert(elected && id == self)
}

init {
	atomic {
{{range $i, $id := .IDs}}		run Node(link{{$.Before $i}}, link{{$i}}, {{$id}});
{{end}}	}
}
