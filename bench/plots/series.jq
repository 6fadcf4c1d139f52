# Turns the rows of a benchmark into gnuplot's data: a block that holds the title, then one for each
# series.

def row: .[] | if .ok == false or (.seconds | numbers // 0) > 0 and .spread >= 0 then . else error end;

# gnuplot gives meanings to backslashes, quotes and numbers, so it never sees a label. It lays out
# a stand-in of the same width, and the label takes that one's place in the SVG. Until then each
# label lies between two marks, and so has an odd index among the pieces of the data.
def mark: "\u0001";
def cell:
  tostring | explode | map(if . < 32 or . == 65534 or . == 65535 then 65533 else . end)
  | mark + implode + mark;
def width: explode | map(if . < 12288 then 1 else 2 end) | add;
def for_gnuplot:
  split(mark) | to_entries
  | map(if .key % 2 == 0 then .value
      else "L\(.key)" as $id | "\"\($id)\([range($id | length; .value | width) | "x"] | join(""))\"" end)
  | join("");

# Of a line of the SVG. gnuplot's tooltips go, since they name the wrong series.
def with_labels($picture):
  if test("<g ") then sub("<title>.*</title>"; "") else . end
  | sub(">L(?<index>[0-9]+)x*<"; ($picture | split(mark))[.index | tonumber]
      | "\(if contains("  ") then " xml:space=\"preserve\"" else "" end)>\(@html)<");

def blocks($title): select(length > 0) | [$title | cell] + . | join("\n\n\n");
def title($what): "\($what), on \(map(.cpu // "an unnamed CPU") | unique | join(" and "))";

# As group_by, but in the order of the rows.
def groups(key): to_entries | group_by(.value | key) | sort_by(.[0].key) | map(map(.value));

# The allowed squares of a constrained board, as rows of bits.
def squares:
  .n as $n | .board | split(",")
  | map([explode | reverse[] | (if . > 57 then . - 87 else . - 48 end) / (1, 2, 4, 8) | floor % 2]
      + [range($n) | 0] | .[:$n]);

# The constrained boards, in lists that each make one line. Over a range of sizes the same
# constraints give boards of which each is the corner of the next.
def board_families:
  reduce (map(select(.board)) | groups(.board)[][0] | {n, board, squares: squares}) as $next ([];
    (map(last | .n as $n | $n < $next.n and .squares == ($next.squares[:$n] | map(.[:$n])))
      | index(true) // length) as $family
    | .[$family] += [$next])
  | map(map(.board));

def board_name($families):
  .board as $board
  | if $board == null then ""
    elif $families | length == 1 then " (constrained)"
    else " (board \($families | map(any(. == $board)) | index(true) + 1))" end;

# Adds a name, with just enough in it to tell the rows of one solver or engine apart.
def named:
  map(select(.ok != false)) | board_families as $families
  | map(.name = (.solver // .engine) + board_name($families)) | groups([.subject, .name])
  | map(reduce ("isa", "commit", "cpu") as $key (.;
      if map(.[$key]) | unique | length > 1 then map(.name += " \(.[$key] // "")") else . end))
  | add // [];

def on_fewest_threads(key): groups(key) | map(min_by(.threads));
def threads_of: map(.threads) | unique
  | if . == [1] then " with one thread" elif length == 1 and .[0] then " with \(.[0]) threads" else "" end;

def line(x; y): [.[0].name | cell] + (sort_by(x) | map("\(x) \(y)")) | join("\n");

def time:
  map(select(.n)) | named
  | on_fewest_threads([.name, .n])
  | title("Time to count\(threads_of)") as $title
  | groups(.name) | map(line(.n; .seconds)) | blocks($title);

def work: [.n, .width, .height, .k, .board, .rule, .gravity, .position, .first, .second];
def size: .size // "N = \(.n)";

# For each solver or engine, its rows on each board that it ran with several numbers of threads,
# up to the largest.
def scaled:
  named | map(select(.threads)) | groups([.subject, .name])
  | map(groups(work) | map(unique_by(.threads) | select(length > 1))
      | sort_by(.[0] | [.n // .width * .height, work]) | select(length > 0));

def scaling:
  (map(select(.threads and .ok != false)) | title("Speed by threads")) as $title
  | scaled
  | map(last
      | .[0] as $least
      | map(.name = ([.subject // empty, .name] | join(" ")) + ", \(size)"
          | .gain = $least.threads * ((.games // 1 | tonumber) / .seconds)
              / (($least.games // 1 | tonumber) / $least.seconds))
      | line(.threads; .gain))
  | blocks($title);

def short: if . >= 1e9 then "\(. / 1e8 | round / 10) billion"
  elif . >= 1e8 then "\(. / 1e6 | round) million"
  elif . >= 1e6 then "\(. / 1e5 | round / 10) million"
  elif . >= 1e3 then "\(. / 1e3 | round) thousand" else "\(round)" end;

def game($positions):
  "\(.size)\(if .gravity then " with gravity" else "" end), k = \(.k), "
  + (if .rule == "exact" then "exact, " else "" end)
  + (.position as $position
    | if $position == null then ""
      elif $positions | length == 1 then "from \($position | split(" ") | length) stones, "
      else "from position \($positions | index($position) + 1), " end)
  + (if .first == .second then .first else "\(.first) against \(.second)" end);
def positions: map(.position // empty) | groups(.) | map(first);

def bars($subject; rate; $what):
  positions as $positions
  | map(select(.subject == $subject)) | named | map(.game = game($positions))
  | on_fewest_threads([.game, .name]) | (map(.game) | unique) as $games
  | title("\($what)\(threads_of)\(if $games | length == 1 then ": \($games[0])" else "" end)") as $title
  | groups(.game) | map(sort_by(-rate)) | add // []
  | map((if .isa then "inarow " else "" end) as $ours
      | ((if $games | length > 1 then "\(.game): " else "" end) + $ours + .name | cell)
        + " \(rate) \(rate | short | cell) \(if .isa and .engine != "reference" then 1 else 8 end)")
  | [join("\n") | select(. != "")] | blocks($title);

def selfplay: bars("selfplay"; .games_per_second; "Games of self-play a second");
def detector: bars("detector"; .moves_per_second; "Moves judged a second");

# A line about each kind of row that the pictures lack.
def left_out:
  positions as $positions
  | (map(select(.ok == false)) | length | select(. > 0) | "rows left out as wrong or failed: \(.)"),
    (named | length - (groups([.subject, .name, .threads, work]) | length) | select(. > 0)
      | "rows left out as repeats of an earlier one: \(.)"),
    ([scaled[][:-1][][0] | if .n then size else game($positions) end] | groups(.) | map(first)
      | select(length > 0) | "each line of scaling.svg is of its largest board, which leaves out rows of: \(join("; "))");
