# One section of a results page: the rows of $file as a Markdown table.

def figure:
  (log10 | floor) as $digits | ([0, 3, 6, 9] | map(select(. <= $digits)) | last // 0) as $power
  | (if $digits > 2 then . / pow(10; $power) else . end) as $value
  | pow(10; 2 - ($value | log10 | floor)) as $scale
  | "\(($value * $scale | round) / $scale)\({"3": "k", "6": "M", "9": "G"}[$power | tostring] // "")";

def cell($key):
  .[$key]
  | if . == null then ""
    elif type != "number" then tostring | gsub("(?<mark>[|<*\\[`\\\\])"; "\\\(.mark)")
    elif $key == "spread" or $key == "efficiency" then "\(. * 1000 | round / 10)%"
    elif . <= 0 or ($key | IN("n", "k", "threads", "workers", "draws")) then tostring
    else figure end;

# A column in which no row differs from its default says nothing.
def shown($key): any(.[$key] | . != null and . != false);

map(if .core_seconds then del(.seconds)
    | .times_as_fast = (if .scalar_split_seconds then .scalar_split_seconds / .core_seconds else null end)
  else . end)
| (if any(.threads > 1) then . else map(del(.scaling) | del(select(.workers | not).efficiency)) end) as $rows
| ["n", "size", "k", "gravity", "first", "solver", "engine", "isa", "threads", "workers", "seconds", "spread",
   "speedup", "scaling", "efficiency", "nodes_per_second", "games_per_second", "moves_per_second",
   "core_seconds", "core_seconds_low", "core_seconds_high", "scalar_split_seconds", "times_as_fast", "draws"]
| map(select(. as $key | $rows | shown($key))) as $keys
| "\n## \($file | rtrimstr(".jsonl") | gsub("_"; " "))\n",
  "\({"projections.jsonl": "Projected from samples, and not measured. ", "workers.jsonl": "A simulation. "}[$file] // "")"
    + "From [\($file)](\($file)): \($rows[0] | "\(.cpu), \(.compiler), commit \(.commit)").\n",
  "| \($keys | map(gsub("_"; " ")) | join(" | ")) |",
  "|\($keys | map("---") | join("|"))|",
  ($rows[] | . as $row | "| \($keys | map(. as $key | $row | cell($key)) | join(" | ")) |")
