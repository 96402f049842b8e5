# Lists the promises of prof-timeline --fit that the input breaks. $plain[0] is the trace without --fit.

# An absolute time loses its leading digits, which a double cannot hold.
def ns: if type == "string" then .[-13:] | tonumber else . end | . * 1000 | round;
def slices: map(select(.ph == "X") | . + {from: (.ts | ns), to: ((.ts | ns) + (.dur | ns))});
def lanes: slices | group_by([.pid, .tid]) | map(sort_by([.from, -.to]));
def is_merged: .cat == "merged";
def covered: reduce .[] as $slice ({until: 0, sum: 0};
    .sum += ([$slice.to - ([.until, $slice.from] | max), 0] | max) | .until = ([.until, $slice.to] | max)) | .sum;
def crossings: reduce .[] as $slice ({open: [], count: 0};
    .open |= map(select(.to > $slice.from))
    | .count += (.open | map(select(.to < $slice.to and (is_merged or ($slice | is_merged)))) | length)
    | .open += [$slice]) | .count;
def peaks: [.[] | select(.ph == "C") | [.pid, .tid, .name] as $counter | .args | to_entries[]
            | {key: ($counter + [.key]), value: (.value | tonumber)}]
    | group_by(.key) | map([.[0].key, (map(.value) | min, max)]);
def names: map(select(.ph == "M" and .name != "fit"));

$plain[0] as $plain
| ($plain | map({key: tojson, value: true}) | from_entries) as $is_plain
| map(select(.ph == "X" and (is_merged | not))) as $exact
| ($exact | map(.dur) | min // infinite) as $shortest
| {
    "copies are exact": all(.[1:][] | select(is_merged | not); $is_plain[tojson]),
    "names stay": (names == ($plain | names)),
    "the longest stay": ([$exact, $plain | map(select(.ph == "X" and .dur > $shortest)) | length] | .[0] == .[1]),
    "each slice counts once": ((lanes | map(map(if is_merged then .args.count else 1 end) | add))
                               == ($plain | lanes | map(length))),
    "merged slices nest": all(lanes[]; crossings == 0),
    "busy time is within the slice": all(.[] | select(is_merged); .args["busy(us)"] <= .dur),
    "lanes stay covered": ([lanes, ($plain | lanes) | map(covered)] | transpose | all(.[0] >= .[1])),
    "peaks stay": (peaks == ($plain | peaks)),
    "arrows have both ends": (map(select(.id)) | group_by([.cat, .id]) | all(any(.ph == "s") and any(.ph != "s"))),
    "the account is right": (.[0].args["exact slices"] == ($exact | length) and
                             .[0].args["merged slices"] == (map(select(is_merged).args.count) | add // 0))
  }
| with_entries(select(.value | not)) | keys
