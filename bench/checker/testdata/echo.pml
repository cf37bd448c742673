/* algorithm/graph.Echo on a complete network, with one atomic step for each event, which is
 * SPIN's best form here. Ports go by the number of the neighbour. */
#define N {{len .IDs}}
#define WAVE 0
#define ECHO 1
#define ELECTED 2
#define LINK(from, to) link[(from) * (N - 1) + (to) - ((to) > (from))]
chan link[N * (N - 1)] = [N + 1] of { byte, byte };

inline tell(receivers, what) {
	for (other : 0 .. N - 1) {
		if
		:: other != me && (receivers) & 1 << other -> LINK(me, other) ! what, wave
		:: else
		fi
	};
	other = 0
}

inline decide() {
	assert(!decided && id == 1);
	decided = 1;
	tell(children, ELECTED)
}

inline handle(from) {
	if
	:: kind == ELECTED -> decide()
	:: kind != ELECTED && id > wave
	:: else ->
		if
		:: id < wave -> wave = id; parent = from; heard = 0; children = 0; tell(~(1 << from), WAVE)
		:: id == wave && kind == ECHO -> children = children | 1 << from
		:: else
		fi;
		heard++;
		if
		:: heard == N - 1 && wave == self -> decide()
		:: heard == N - 1 && wave != self -> LINK(me, parent) ! ECHO, wave
		:: else
		fi
	fi;
	kind = 0;
	id = 0
}
{{range $me, $id := .IDs}}
active proctype Node{{$me}}() {
	byte me = {{$me}}, self = {{$id}}, wave = {{$id}}, parent, heard, children, kind, id, other;
	bit decided;
{{range $from, $_ := $.IDs}}{{if ne $from $me}}	chan from{{$from}} = link[{{$.Link $from $me}}], to{{$from}} = link[{{$.Link $me $from}}];
	xr from{{$from}};
	xs to{{$from}};
{{end}}{{end}}	d_step { tell(255, WAVE) };
end:
	do
{{range $from, $_ := $.IDs}}{{if ne $from $me}}	:: d_step { from{{$from}} ? kind, id; handle({{$from}}) }
{{end}}{{end}}	:: d_step { timeout && !decided; assert(false) }
	od
}
{{end}}
