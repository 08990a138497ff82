#!/usr/bin/env bash
# Prints results/learning.md: how long each learner takes to reach a win rate. scripts/results.sh
# calls it with its patience and a folder for the runs.
set -euo pipefail
patience=$1 runs=$2
deals=5000 highest_rung=24

# cell COLUMN prints that column of the last row of the CSV on standard input.
cell() { awk -F, -v name="$1" 'NR == 1 { for (i = 1; i <= NF; i++) if ($i == name) at = i } END { print $at }'; }
median() { printf '%s\n' "$@" | sort -g | sed -n 2p; }

# The learning rate falls over the budget, so each budget is a run of its own. Each rung has a quarter more steps.
steps_of() { awk -v rung="$1" 'BEGIN { printf "%d", 100 * 1.25 ^ rung; print "000" }'; }
run_of() { echo "$runs/$config-$seed-$(steps_of "$1")"; }

reaches() {
  "$patience" train "$config" --seed "$seed" --steps "$(steps_of "$1")" --episodes 0 --resume --out "$(run_of "$1")" \
    --set validation.episodes=$deals --set validation.count=1 --set validation.early=0 >&2 || exit
  awk -v rate="$(cell val_win_rate <"$(run_of "$1")/metrics.csv")" -v percent="$percent" 'BEGIN { exit 100 * rate < percent - 1e-9 }'
}

# row ALGO CONFIG GAME DEALS PERCENT RUNG looks, from that rung, for one that reaches the rate while the one below does not.
row() {
  local algo=$1 config=$2 game=$3 source=$4 percent=$5 seed rung seconds=() steps=() rates=()
  for seed in 0 1 2; do
    rung=$6
    while ! reaches $rung; do
      if ((++rung > highest_rung)); then
        echo "$0: $config does not reach $percent% with seed $seed" >&2
        exit 1
      fi
    done
    while ((rung > 0)) && reaches $((rung - 1)); do
      rung=$((rung - 1))
    done
    steps+=("$(steps_of $rung)")
    seconds+=("$(printf %.1f "$(cell seconds <"$(run_of $rung)/metrics.csv")")")
    rates+=("$("$patience" eval --game "$game" --deals "$source" --agent "$(run_of $rung)" --episodes $deals --format csv |
      cell win_rate | awk '{ printf "%.1f", 100 * $1 }')")
  done
  echo "| $game | $source | $percent% | \`$algo\` | \`$config\` | **$(median "${seconds[@]}")** | ${seconds[0]}, ${seconds[1]}, ${seconds[2]}" \
    "| $(median "${steps[@]}") | ${rates[0]}%, ${rates[1]}%, ${rates[2]}% |"
}

cat <<END
**Seconds of training on two cores to reach a win rate on $deals validation deals, with no search in play**

| game | deals | rate | learner | config | median | seeds 0, 1, 2 | median steps | the models on $deals test deals |
|---|---|--:|---|---|--:|--:|--:|--:|
END
thieves=(thieves-of-egypt shuffled)
row td fast-td "${thieves[@]}" 85 8
row td fast-td "${thieves[@]}" 90 12
row search fast-search "${thieves[@]}" 85 5
row search fast-search "${thieves[@]}" 90 8
row ppo ppo-thieves-of-egypt "${thieves[@]}" 85 4
row ppo ppo-thieves-of-egypt "${thieves[@]}" 90 8
row search fast-screened thirty-nine-steps screened 5 2
