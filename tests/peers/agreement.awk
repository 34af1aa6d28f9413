# Sets two lists of verdicts side by side: the other runner's, then ours. Prints every difference, and fails
# unless 99.8% of the tests that we claim agree and none that the other fails is green with us.
# A test that we do not list at all counts as claimed, so that losing tests cannot improve the figure.
BEGIN { FS = "\t" }

function kind(verdict) { return verdict == "TIMEOUT" || verdict == "ERROR" ? "FAIL" : verdict }

{
    test = $1 " " $2
    if (!(test in listed)) order[++count] = test
    listed[test]
    if (FILENAME == ARGV[1]) theirs[test] = $3; else ours[test] = $3
    if ($4 != "") detail[test] = detail[test] "  [" $4 "]"
}

END {
    for (i = 1; i <= count; i++) {
        test = order[i]
        their = test in theirs ? theirs[test] : "absent"
        our = test in ours ? ours[test] : "absent"
        same = kind(their) == kind(our)
        tally[their " / " our]++
        if (our != "UNSUPPORTED") { claimed++; agreed += same }
        false_green += kind(their) == "FAIL" && (our == "PASS" || our == "XFAIL" || our == "XPASS")
        if (!same) print "differs: " test ": reference " their ", ours " our detail[test]
        else if (kind(our) == "FAIL") print "both fail: " test detail[test]
    }
    fflush()
    for (pair in tally) printf "%6d  %s\n", tally[pair], pair | "sort -rn"
    close("sort -rn")
    printf "%d of the %d tests that we claim agree (%.2f%%); %d fail in the reference and are green with us\n",
        agreed, claimed, claimed ? 100 * agreed / claimed : 0, false_green
    exit !(claimed && 1000 * agreed >= 998 * claimed && !false_green)
}
