/* The C99 interface of nqueens and inarow. Link it with `pkg-config --libs nqueens-c`.
 *
 *   nqueens_board board = {.struct_size = sizeof board, .n = 12};
 *   nqueens_total total;
 *   if (nqueens_count(&board, NULL, &total) != NQUEENS_OK) puts(nqueens_message());
 *
 * Set `struct_size` wherever there is one. It lets a later library tell which fields a program
 * knows. Any other field that is 0 or NULL takes its default, and so do NULL options.
 *
 * Any number of calls may run at once. None keeps a pointer after it returns.
 */
#ifndef NQUEENS_H
#define NQUEENS_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum nqueens_code {
  NQUEENS_OK = 0,
  NQUEENS_CANCELLED = 1,   /* a callback has ended the call */
  NQUEENS_NO_SOLUTION = 2, /* from nqueens_solve */
  NQUEENS_BAD_ARGUMENT = 3,
  NQUEENS_BAD_FILE = 4,     /* it holds something else, such as the ledger of another board */
  NQUEENS_FILE_FAILURE = 5, /* it cannot be opened, locked, read or written */
  NQUEENS_NO_MEMORY = 6,
  NQUEENS_MISMATCH = 7, /* a check has rejected the total, or an audit has found a fault */
  NQUEENS_FAILURE = 8,  /* anything else. A later library may add codes */
  NQUEENS_OUT_OF_TIME = 9,
  NQUEENS_INCOMPLETE = 10 /* the call has done its part, but the total lacks units */
} nqueens_code;

/* One line that explains the code that this thread got last; empty for NQUEENS_OK. It is valid
 * until the thread's next call that returns a code. */
const char* nqueens_message(void);

/* Of the library, such as "1.2.0". */
const char* nqueens_version(void);

/* Counted from 0 at the top left. */
typedef struct nqueens_square {
  int row, column;
} nqueens_square;

typedef struct nqueens_options {
  size_t struct_size;
  /* Gets the share of the work that is done, from 0 to 1: at the start, ten times a second, and at
   * the end. It runs on the calling thread. Unless it returns 0, work that is left is cancelled. */
  int (*progress)(double fraction, void* context);
  void* context;   /* for the callbacks */
  int threads;     /* default: all that the process may use */
  const char* isa; /* for counts and games: avx512, avx2, sse4, ssse3, neon or scalar */

  /* For nqueens_count and nqueens_solutions. */
  const char* solver; /* such as bitmask or tightest */
  int unique;         /* up to rotation and reflection; needs an open board */

  /* For nqueens_count, and where they apply for the functions of long counts. */
  int plan;           /* 2 has the solver split reach the count by other sums */
  const char* ledger; /* a file that keeps finished work, from which the same call resumes */
  /* Takes a line for the user, such as that the ledger's file system has no locks. It runs on any
   * thread, but never at once with `progress`. */
  void (*warning)(const char* text, void* context);
  uint64_t memory; /* a limit in bytes */
  /* In place of a ledger, a folder that any number of processes and machines count in at once. */
  const char* campaign;
  const char* device;                /* auto (the CPU), cpu, gpu, some GPUs as in gpu:0,2, or all */
  uint32_t shard_index, shard_count; /* only this one of so many even shares; needs a ledger */

  const int* after;  /* nqueens_solutions skips the solutions up to these n columns */
  double time_limit; /* for any call, in seconds. It then saves its work, as if cancelled */
} nqueens_options;

/* ---- N queens ---- */

typedef struct nqueens_board {
  size_t struct_size;
  int n;
  const nqueens_square* placed; /* each must hold a queen */
  size_t placed_count;
  const nqueens_square* blocked; /* none may */
  size_t blocked_count;
  const uint8_t* allowed; /* n * n flags, row by row: no queen may stand on a 0 */
} nqueens_board;

/* The number high * 2^64 + low. */
typedef struct nqueens_total {
  uint64_t high, low;
} nqueens_total;

#define NQUEENS_TEXT_SIZE 40

/* Writes the decimal digits and a zero byte, and returns `text`. */
char* nqueens_total_text(nqueens_total total, char text[NQUEENS_TEXT_SIZE]);

/* Counts the solutions. It sets `total` only if it returns NQUEENS_OK. */
nqueens_code nqueens_count(const nqueens_board* board, const nqueens_options* options,
                           nqueens_total* total);

/* Takes a solution: the columns of the n queens, top row first. Unless it returns 0, the listing is
 * cancelled. It runs on any thread, but never at once with itself or `progress`. */
typedef int (*nqueens_visitor)(const int* columns, int n, void* context);

/* Visits the solutions in lexicographic order, in constant memory. */
nqueens_code nqueens_solutions(const nqueens_board* board, const nqueens_options* options,
                               nqueens_visitor visit);

/* Writes one solution to the n `columns`. On an open board n may be up to 10,000,000. */
nqueens_code nqueens_solve(const nqueens_board* board, const nqueens_options* options,
                           int* columns);

/* Sets each of the `count` verdicts to 1 if its n columns are a solution, and else to 0. */
nqueens_code nqueens_check(const int* columns, int n, size_t count, uint8_t* verdicts);

/* ---- Long counts ---- */

/* How many GPUs this process sees. */
int nqueens_gpus(void);

/* A value and its 95% confidence interval. `high` is infinite if the sample cannot bound it. */
typedef struct nqueens_interval {
  double value, low, high;
} nqueens_interval;

typedef struct nqueens_forecast {
  size_t struct_size;
  nqueens_interval core_seconds, wall_seconds, count;
  uint64_t memory; /* in bytes */
  uint64_t units_total;
  nqueens_interval gpu_seconds; /* core_seconds are those of CPUs alone */
} nqueens_forecast;

/* Projects a count with these options, from a sample that takes about so many seconds. */
nqueens_code nqueens_estimate(const nqueens_board* board, double seconds,
                              const nqueens_options* options, nqueens_forecast* forecast);

/* Adds up ledgers or a campaign's folder, and checks the total. It sets `total` only if it returns
 * NQUEENS_OK. The `ledger` of the options, if there is one, gains all the records. */
nqueens_code nqueens_merge(const char* const* paths, size_t path_count,
                           const nqueens_options* options, nqueens_total* total);

typedef struct nqueens_standing {
  size_t struct_size;
  int n, plan;
  int has_count;   /* all units are done, and no check rejects their sum */
  int plans_agree; /* 1 or 0, and -1 until two plans are whole */
  nqueens_total count;
  uint64_t units_done, units_total;
  uint64_t units_confirmed; /* two runs computed them, and agree */
  uint64_t ledgers, ledgers_running;
  double core_seconds;
  double core_seconds_left, seconds_left; /* projected, and -1 if they cannot be */
  double gpu_seconds;
} nqueens_standing;

/* How a count stands in ledgers or in a campaign's folder, which may be in use. It sets `standing`
 * also if it returns NQUEENS_MISMATCH. */
nqueens_code nqueens_status(const char* const* paths, size_t path_count,
                            const nqueens_options* options, nqueens_standing* standing);

typedef struct nqueens_sample {
  size_t struct_size;
  const char* method; /* plain, replay or parts */
  /* How many units or parts, as in "20", "10%" or "all". Default: three, or the parts that fit the
   * time limit. */
  const char* size;
  const uint64_t* seed;  /* repeats a sample */
  const uint32_t* units; /* these, in place of a drawn sample */
  size_t unit_count;
} nqueens_sample;

typedef struct nqueens_findings {
  size_t struct_size;
  uint64_t units_audited, parts_audited, units_total;
  nqueens_total audited_count; /* the solutions in those units or parts */
  uint64_t units_differing, first_differing_unit;
  uint64_t seed;
} nqueens_findings;

/* Computes some of the work in a ledger or a campaign's folder again. NQUEENS_OK means that it has
 * passed, and NQUEENS_MISMATCH that it has found a fault. The results are kept in the `ledger` of
 * the options, or else in the campaign or beside the audited ledger. `sample` and `findings` may be
 * NULL. */
nqueens_code nqueens_audit(const char* path, const nqueens_sample* sample,
                           const nqueens_options* options, nqueens_findings* findings);

/* ---- N in a row ---- */

enum { NQUEENS_RULE_FREESTYLE = 0, NQUEENS_RULE_EXACT = 1 };
enum { NQUEENS_POLICY_RANDOM = 0, NQUEENS_POLICY_BLOCK = 1, NQUEENS_POLICY_GREEDY = 2 };

/* A numbered series of games. A game depends on these values and its number alone. */
typedef struct nqueens_match {
  size_t struct_size;
  int width, height; /* up to 32; the height's default is the width */
  int k;             /* stones in a row to win; default: the longer side, at most 5 */
  int rule;
  int gravity;                    /* a stone falls to the lowest free cell of its column */
  int first, second;              /* the players' policies */
  const nqueens_square* position; /* every game starts with these moves */
  size_t position_count;
  uint64_t seed;
} nqueens_match;

typedef struct nqueens_outcomes {
  size_t struct_size;
  uint64_t games, first_wins, second_wins, draws;
  uint64_t moves; /* without those of the position */
} nqueens_outcomes;

/* Plays games 0 to `games` - 1. If it is cancelled, `outcomes` holds the first so many. */
nqueens_code nqueens_selfplay(const nqueens_match* match, uint64_t games,
                              const nqueens_options* options, nqueens_outcomes* outcomes);

/* Room for games. */
typedef struct nqueens_buffers {
  size_t struct_size;
  int16_t* moves;   /* width * height for each game: row * width + column, and -1 after the end */
  int16_t* lengths; /* the number of moves of each game */
  int8_t* results;  /* 1 if the first player won, -1 if the second did, or 0 */
} nqueens_buffers;

/* Plays `games` games from the number `start` on, into buffers with room for so many. It is like
 * nqueens_selfplay in all else, but `outcomes` may be NULL. */
nqueens_code nqueens_games(const nqueens_match* match, uint64_t start, uint64_t games,
                           const nqueens_options* options, const nqueens_buffers* buffers,
                           nqueens_outcomes* outcomes);

/* What became of the games from one position. */
typedef struct nqueens_tally {
  uint64_t first_wins, second_wins, draws;
} nqueens_tally;

/* Plays `games` games from each of `count` positions, into as many `tallies`. A position is a row
 * of `length` moves as in nqueens_buffers, and the match has none of its own. Row i, counted from
 * 0, gets the games of the seed ~seed from the number i * `games` on, or if it is finished, its
 * result each time. The message names the first row that is illegal. The tallies hold only if it
 * returns NQUEENS_OK. */
nqueens_code nqueens_rollouts(const nqueens_match* match, const int16_t* positions, size_t count,
                              size_t length, uint64_t games, const nqueens_options* options,
                              nqueens_tally* tallies);

#ifdef __cplusplus
}
#endif

#endif
