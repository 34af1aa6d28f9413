# Sets the metrics in two of lit's JSON files side by side: lit's own, then tcrun's export.

def test_name: .shortname // (.name | sub("^.*? :: "; "") | sub("\\.test:"; " ") | sub("\\.test$"; ""));

def passes: [.tests[] | select(.code == "PASS") | {key: test_name, value: .}] | from_entries;

def median: sort | .[length / 2 | floor];

# Values differ from run to run, but a wrong unit would move a whole group a thousandfold. Benchmarks choose their
# units, so those of one program and unit are a group.
def ratios($theirs; $ours): [
    $ours | to_entries[] | select($theirs[.key]) | .key as $test | .value.time_unit as $unit
    | .value.metrics | to_entries[] | select(.value | numbers > 0) | . + {theirs: $theirs[$test].metrics[.key]}
    | select(.theirs | numbers > 0)
    | {ratio: (.value / .theirs), is_size: (.key | test("^size|^MicroBenchmarks$")),
       group: (if $unit then "\($test | split(" ")[0]) in \($unit)" else .key | sub("^size\\..*"; "size.SECTION") end)}
] | group_by(.group) | map({group: .[0].group, count: length, median: (map(.ratio) | median),
    equal: (map(select(.ratio == 1)) | length), is_size: .[0].is_size}
    | .agrees = ((if .is_size then 1.1 else 10 end) as $limit | .median < $limit and .median > 1 / $limit));

# A test that is only compiled has lit's metrics for a stand-in program, so it is left out.
def name_differences($theirs; $ours): [
    $ours | to_entries[] | select($theirs[.key] and (.value.time_unit or .value.metrics.hash))
    | (.value.metrics | keys) as $our | ($theirs[.key].metrics | keys) as $their
    | {test: .key, lacking: ($their - $our), extra: ($our - $their)}
];

def report(reference; export):
    (reference | passes) as $theirs | (export | passes) as $ours
    | name_differences($theirs; $ours) as $names | ratios($theirs; $ours) as $groups
    | ($names | map(select(.lacking + .extra != []))) as $differing
    | ($differing[] | "metrics differ: \(.test): we lack \(.lacking), and add \(.extra)"),
      ($groups[] | "\(if .agrees then "" else "unit differs: " end)\(.group): \(.count) values, "
          + "\(.equal) equal, ours over lit's \(.median * 100 | round / 100) in the median"),
      "\(($names | length) - ($differing | length)) of \($names | length) results have the same metrics by name, and "
          + "\($groups | map(select(.agrees)) | length) of \($groups | length) groups of values the same unit",
      if $differing == [] and ($groups | length > 0 and all(.agrees)) then empty else "the metrics differ\n" | halt_error(1) end;
