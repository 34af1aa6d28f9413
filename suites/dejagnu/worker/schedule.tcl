# Takes the engine's requests in place of runtest's walk over the .exp files.
#
# An .exp offers each of its files to runtest_file_p before it tests it. We decline all until the one that is
# wanted, accept it, and wait at the next offer for a new request. One for an earlier file lets this pass run
# out and begins a new one. A file that has given no result by the next offer may have been put aside for later,
# so its test lasts to the end of the pass.
#
# What an .exp does at its end may depend on any test before. So every pass runs out, within a test of that .exp,
# and only then are its tests confirmed.
#
#   canary
#   list EXP PATTERNS                          declines everything, and prints the offers
#   whole EXP PATTERNS                         accepts everything
#   test EXP PATTERNS NAME NUMBER TOTAL NEXT   accepts the NUMBERth of NAME's TOTAL offers, and all until NEXT's
#   end                                        after a pause: lets the pass run out

namespace eval ::tcrun {
    variable request {}
    # idle, listing, whole; or for a test, seeking and testing. For the rest of a pass: trailing while results
    # are still the test's, closing after a test, and draining before one.
    variable state idle
    variable exp ""
    variable patterns ""
    variable counts {}
    variable last_offer ""
    variable offered_paths {}
    variable takes_offers 1
    variable is_serving 0
    variable has_results 0
    # By a Tcl error, or by a result that belongs to no test.
    variable is_spoilt 0
    # An interrupted run loses what is not confirmed, so a pass takes no new test after so long.
    variable pass_seconds 60
    variable pass_start 0
}

proc ::tcrun::is_in_test {} {
    expr {$::tcrun::state in {testing trailing whole}}
}

proc ::tcrun::is_listing {} {
    expr {$::tcrun::state eq "listing"}
}

proc ::tcrun::take_request {} {
    set fields [receive]
    set ::tcrun::request [dict create kind [lindex $fields 0]]
    foreach key {exp patterns name number total next} value [lrange $fields 1 6] {
        dict set ::tcrun::request $key $value
    }
}

proc ::tcrun::begin_test {} {
    set ::tcrun::has_results 0
    forget_test_inputs
    begin_checks
    begin_commands
}

# A worker that has stopped half-way through an .exp is in no state to go on.
proc ::tcrun::finish {{retires 0}} {
    send done $retires
    if {$retires} {
        flush $::tcrun::outgoing
        exit 0
    }
    take_request
    begin_test
}

# Returns the next state.
proc ::tcrun::pause {} {
    if {$::tcrun::is_spoilt || [clock seconds] - $::tcrun::pass_start > $::tcrun::pass_seconds} {
        return closing
    }
    send pause
    take_request
    if {[dict get $::tcrun::request kind] eq "end"} {
        return closing
    }
    begin_test
    expr {[is_request_ahead] ? "seeking" : "draining"}
}

# Ends the listing of an .exp that cannot be divided.
proc ::tcrun::list_as_whole {} {
    print whole
    finish 1
}

# Between two offers it would count for the earlier test, though it prepares the later one.
proc ::tcrun::note_command_on_source {} {
    if {[is_listing] && $::tcrun::last_offer ne ""} {
        list_as_whole
    }
}

# Results that belong to no offer would be repeated by every pass.
proc ::tcrun::note_result {status name} {
    if {[is_listing]} {
        list_as_whole
    }
    set ::tcrun::has_results 1
    if {![is_in_test]} {
        send give-up test "its worker gave a result between tests"
        print stray
        set ::tcrun::is_spoilt 1
    }
    if {$status eq "ERROR" && [string match "tcl error sourcing *" $name]} {
        set ::tcrun::is_spoilt 1
    }
}

# The last test has a pass of its own, since its results cannot be told from those of the .exp's end.
proc ::tcrun::is_request_ahead {} {
    variable counts
    dict with ::tcrun::request {}
    expr {$kind eq "test" && $exp eq $::tcrun::exp && $patterns eq $::tcrun::patterns && $next ne "" &&
          (![dict exists $counts $name] || [dict get $counts $name] < $number)}
}

proc ::tcrun::offer_in_test {name is_selected} {
    # It is either the last test's own or one that the listing has seen.
    if {$name ne $::tcrun::last_offer && $::tcrun::patterns ne ""} {
        send give-up test "--exp chooses among its parts"
    }
    return $is_selected
}

proc ::tcrun::take_new_offer {path name number is_selected} {
    variable state
    variable request
    if {$state eq "listing"} {
        dict set ::tcrun::offered_paths [file join [pwd] $path] 1
        print offer $name $number [expr {$is_selected != 0}] [is_inside $path $::tcrun::setting(source)]
    } elseif {$state eq "seeking" && $name eq [dict get $request name] && $number == [dict get $request number]} {
        set state testing
        begin_test
        # The .exp may have read it already.
        use reads $path
    } elseif {$state eq "trailing" && $name eq [dict get $request name] && $number > [dict get $request total]} {
        # The listing has not seen this offer, so it follows from the one that we accepted.
        set state testing
        dict set request next ""
    }
    expr {$state eq "testing"}
}

# Offers of one name that follow each other count as one.
proc ::tcrun::offer {path is_selected} {
    variable state
    variable request
    variable counts
    variable last_offer
    set name [stable_name $path]
    if {$state eq "testing" && ($name ne [dict get $request next] || !$::tcrun::takes_offers)} {
        return [offer_in_test $name $is_selected]
    }
    if {$state ni {listing seeking testing trailing} || !$::tcrun::takes_offers} {
        return [expr {$is_selected && ($state eq "whole" || !$::tcrun::takes_offers)}]
    }
    if {$name eq $last_offer} {
        return 0
    }
    if {$state eq "testing" && !$::tcrun::has_results} {
        set state trailing
    } elseif {$state eq "testing"} {
        set state [pause]
    }
    set last_offer $name
    dict incr counts $name
    take_new_offer $path $name [dict get $counts $name] $is_selected
}

# A setup_xfail before an offer that we decline must not excuse the test that we accept.
proc ::tcrun::answer_offer {path is_selected} {
    set is_accepted [offer $path $is_selected]
    if {!$is_accepted && $::tcrun::state ni {testing whole}} {
        forget_expected_failure
    }
    return $is_accepted
}

proc ::tcrun::runtest_file_p {original runtests path} {
    answer_offer $path [$original $runtests $path]
}

# GCC's own way to mark what must run in one process, for "make -j".
proc ::tcrun::parallel_test_run_p {original name} {
    answer_offer $name 1
}

proc ::tcrun::parallel_test_enable {original takes_offers} {
    set ::tcrun::takes_offers $takes_offers
}

proc ::tcrun::pass {original} {
    variable request
    variable state
    set ::tcrun::exp [dict get $request exp]
    set ::tcrun::patterns [dict get $request patterns]
    set ::tcrun::counts {}
    set ::tcrun::last_offer ""
    set ::tcrun::offered_paths {}
    set ::tcrun::takes_offers 1
    set ::tcrun::has_shown_pid 0
    set ::tcrun::pass_start [clock seconds]
    forget_expected_failure
    set state [dict get {list listing whole whole test seeking} [dict get $request kind]]
    set path [file join $::tcrun::setting(source) $::tcrun::exp]
    set ::test_name $path
    set ::subdir [relative_filename $::srcdir [file dirname $path]]
    set ::runtests [list [file tail $path] $::tcrun::patterns]
    uplevel #0 [list $original $path]
    cd $::tcrun::home
}

proc ::tcrun::serve {original first_exp} {
    variable state
    unset ::all_runtests
    set ::tcrun::is_serving 1
    if {[llength $::multipass] > 1} {
        perror "tcrun does not support MULTIPASS; choose one pass with --runtest-flags PASS=NAME"
    }
    set_up_board
    while 1 {
        if {[dict get $::tcrun::request kind] eq "canary"} {
            probe_board
            finish
            continue
        }
        set first_request $::tcrun::request
        pass $original
        set outcome $state
        set state idle
        if {!$::tcrun::is_spoilt} {
            send confirm
        }
        if {$outcome eq "listing"} {
            print_context $::tcrun::offered_paths
        } elseif {$outcome eq "seeking" && $::tcrun::request eq $first_request} {
            print not-offered
            send give-up test "it was not offered"
        } elseif {$outcome in {seeking draining} && !$::tcrun::is_spoilt} {
            continue
        } elseif {$outcome in {seeking draining}} {
            send restart
            flush $::tcrun::outgoing
            exit 0
        }
        finish $::tcrun::is_spoilt
    }
}

# runtest would look for the tool's directories, and then in them for an .exp to run. Any name will do.
proc ::tcrun::getdirs {original args} {
    if {$::tcrun::is_serving || [info level] > 1} {
        tailcall $original {*}$args
    }
    set ::all_runtests(.) ""
    list $::testsuitedir
}

::tcrun::hook getdirs getdirs
::tcrun::hook runtest serve
::tcrun::hook runtest_file_p runtest_file_p
::tcrun::hook gcc_parallel_test_run_p parallel_test_run_p
::tcrun::hook gcc_parallel_test_enable parallel_test_enable

# The first request is on its way already, and must not be taken for the answer to a command.
::tcrun::take_request
