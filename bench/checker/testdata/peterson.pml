/* algorithm/ring.Peterson, in the manner of chang-roberts.pml. On FIFO links no message is
 * ever held, so the model does without step numbers. A link carries at most 2⌊lg n⌋ + 2
 * messages in all. */
{{range $i, $id := .IDs}}chan link{{$i}} = [16] of { byte, byte };
{{end}}
proctype Node(chan previous, next; byte value) {
	byte elected;
	byte id, nearer;
	xr previous;
	xs next;
stage:
	next ! 0, value;
	previous ? elected, nearer;
	if
	:: nearer == value ->
		assert(value == 1);
		next ! 1, value;
		previous ? elected, id;
		assert(elected);
		goto done
	:: else -> next ! 0, nearer
	fi;
	previous ? elected, id;
	if
	:: nearer < value && nearer < id -> value = nearer; goto stage
	:: else
	fi;
	do
	:: previous ? elected, id ->
		next ! elected, id;
		if
		:: elected -> break
		:: else
		fi
	od;
	assert(id == 1);
done:
	skip
}

init {
	atomic {
{{range $i, $id := .IDs}}		run Node(link{{$.Before $i}}, link{{$i}}, {{$id}});
{{end}}	}
}
