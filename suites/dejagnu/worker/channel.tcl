# Messages to and from the engine, in the form of support/message.h.

namespace eval ::tcrun {
    variable incoming [open /dev/fd/3 r]
    variable outgoing [open /dev/fd/4 w]
    fconfigure $incoming -translation binary
    fconfigure $outgoing -translation binary -buffering full -buffersize 65536
}

proc ::tcrun::pack {fields} {
    set sizes {}
    set body ""
    foreach field $fields {
        lappend sizes [string length $field]
        append body $field \0
    }
    return "[join $sizes]\n$body"
}

proc ::tcrun::encode {texts} {
    lmap text $texts {encoding convertto $text}
}

# It leaves with the next flush.
proc ::tcrun::send {args} {
    puts -nonewline $::tcrun::outgoing [pack [encode $args]]
}

# Adds a record for suites/dejagnu/report.c to the task's output.
proc ::tcrun::print {args} {
    puts -nonewline $::tcrun::outgoing [pack [list print [pack [encode $args]]]]
}

proc ::tcrun::receive {} {
    variable incoming
    flush $::tcrun::outgoing
    if {[gets $incoming sizes] < 0} {
        catch {cleanup_target_hook $::current_target}
        exit 0
    }
    lmap size $sizes {encoding convertfrom [string range [read $incoming [incr size]] 0 end-1]}
}
