# Turns the rows of a benchmark into gnuplot's data: a block that holds the title, then one for each
# series. Rows with a wrong result are left out.

def cell: tostring | gsub("[\t\r\n\"]"; "'") | "\"\(.)\"";
def blocks($title): select(length > 0) | [$title | cell] + . | join("\n\n\n");
def title($what): "\($what), on \(map(.cpu // "an unnamed CPU") | unique | join(" and "))";

# As group_by, but in the order of the rows.
def groups(key): to_entries | group_by(.value | key) | sort_by(.[0].key) | map(map(.value));

# Adds a name, with just enough in it to tell the rows of one solver or engine apart.
def named:
  map(select(.ok != false) | .name = (.solver // .engine) + (if .board then " (constrained)" else "" end)) | groups([.subject, .name])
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

# Of each solver or engine, on the largest board that it ran with several numbers of threads.
def scaling:
  named | map(select(.threads) | .work = [.n, .width, .height, .k, .board, .rule, .gravity, .position, .first, .second])
  | title("Speed by threads") as $title
  | groups([.subject, .name])
  | map(groups(.work) | map(unique_by(.threads) | select(length > 1)) | max_by(.[0].work) // empty
      | .[0] as $least
      | map(.name = ([.subject // empty, .name] | join(" ")) + ", \(.size // "N = \(.n)")"
          | .gain = $least.threads * ((.games // 1 | tonumber) / .seconds)
              / (($least.games // 1 | tonumber) / $least.seconds))
      | line(.threads; .gain))
  | blocks($title);

def short: if . >= 1e9 then "\(. / 1e8 | round / 10) billion"
  elif . >= 1e8 then "\(. / 1e6 | round) million"
  elif . >= 1e6 then "\(. / 1e5 | round / 10) million"
  elif . >= 1e3 then "\(. / 1e3 | round) thousand" else "\(round)" end;

def bars($subject; rate; $what):
  map(select(.subject == $subject)) | named
  | map(.game = "\(.size)\(if .gravity then " with gravity" else "" end), k = \(.k), "
      + (if .rule == "exact" then "exact, " else "" end)
      + (if .position then "from \(.position | split(" ") | length) stones, " else "" end)
      + (if .first == .second then .first else "\(.first) against \(.second)" end))
  | on_fewest_threads([.game, .name]) | (map(.game) | unique) as $games
  | title("\($what)\(threads_of)\(if $games | length == 1 then ": \($games[0])" else "" end)") as $title
  | groups(.game) | map(sort_by(-rate)) | add // []
  | map((if .isa then "inarow " else "" end) as $ours
      | ((if $games | length > 1 then "\(.game): " else "" end) + $ours + .name | cell)
        + " \(rate) \(rate | short | cell) \(if .isa and .engine != "reference" then 1 else 8 end)")
  | [join("\n") | select(. != "")] | blocks($title);

def selfplay: bars("selfplay"; .games_per_second; "Games of self-play a second");
def detector: bars("detector"; .moves_per_second; "Moves judged a second");
