# What "make check" would tell the testsuite of a GCC that is still in its build directory, or that of binutils.
# Nothing is written into a build.

# The plain assignments of a Makefile, with references to earlier ones expanded.
proc ::tcrun::read_makefile {path} {
    set file [open $path]
    set text [string map [list \\\n " "] [read $file]]
    close $file
    set values {}
    foreach {- name value} [regexp -all -inline -line {^(\w+)[ \t]*:?=[ \t]*(.*)$} $text] {
        foreach {reference inner} [regexp -all -inline {\$[(\{](\w+)[)\}]} $value] {
            set value [string map [list $reference [expr {[dict exists $values $inner] ? [dict get $values $inner] : ""}]] $value]
        }
        dict set values $name [string trim $value]
    }
    return $values
}

# As its rule for site.exp does, for a build in which that has not run.
proc ::tcrun::set_from_makefile {build} {
    set values [expr {[file exists $build/Makefile] ? [read_makefile $build/Makefile] : {}}]
    foreach {variable name} {
        host_triplet host  build_triplet build  target_triplet target  target_alias target_noncanonical
        libiconv LIBICONV  HOSTCC CC  HOSTCXX CXX  HOSTCFLAGS CFLAGS  HOSTCXXFLAGS CXXFLAGS
        TEST_ALWAYS_FLAGS SYSROOT_CFLAGS_FOR_TARGET  PLUGINCC PLUGINCC  PLUGINCFLAGS PLUGINCFLAGS  GMPINC GMPINC
        ALT_CC_UNDER_TEST ALT_CC_UNDER_TEST  ALT_CXX_UNDER_TEST ALT_CXX_UNDER_TEST  COMPAT_OPTIONS COMPAT_OPTIONS
    } {
        if {[dict exists $values $name]} {
            set ::$variable [dict get $values $name]
        }
    }
    if {[dict exists $values libdir]} {
        set ::TEST_GCC_EXEC_PREFIX [dict get $values libdir]/gcc/
    }
    if {[dict exists $values enable_plugin] && [dict get $values enable_plugin] eq "yes"} {
        set ::ENABLE_PLUGIN 1
    }
    set ::rootme $build
    set ::TESTING_IN_BUILD_TREE 1
    set ::HAVE_LIBSTDCXX_V3 1
    set newlib $build/../$::target_alias/newlib
    if {$::host_triplet ne $::target_triplet && [file isdirectory $newlib]} {
        set ::newlib_cflags "-I$newlib/targ-include -I$::tcrun::setting(source)/../../newlib/libc/include"
        set ::newlib_ldflags -B$newlib/
        append ::CFLAGS " $::newlib_cflags"
        append ::CXXFLAGS " $::newlib_cflags"
        append ::LDFLAGS " $::newlib_ldflags"
    }
    if {[file isdirectory $build/../ld]} {
        append ::LDFLAGS " -L$build/../ld"
    }
}

proc ::tcrun::enter_build {} {
    set build $::tcrun::setting(gcc_build)
    if {$build eq ""} {
        return
    }
    if {[file exists $build/site.exp]} {
        uplevel #0 [list source $build/site.exp]
    } else {
        set_from_makefile $build
    }
    set ::srcdir $::tcrun::setting(source)
    set ::tmpdir $::tcrun::home
    # DejaGnu finds xgcc from here, and the target's libraries from that.
    set ::tool_root_dir $build
    # A plugin's compile looks for the build's headers above the working directory, which is not in the build.
    append ::GMPINC " -I$build -I$build/../intl"
}

# The testsuite does this only for a gfortran that it has found itself. The place depends on the board's multilib.
proc ::tcrun::find_built_fortran_library {} {
    variable setting
    if {$setting(gcc_build) ne "" && $::tool eq "gfortran" && $::GFORTRAN_UNDER_TEST eq $setting(fc)} {
        set libraries [get_multilibs {*}[expr {[info exists ::TOOL_OPTIONS] ? [list $::TOOL_OPTIONS] : {}}]]
        append ::GFORTRAN_UNDER_TEST " -B$libraries/libgfortran/"
    }
}

# Its testsuites must know whether the tree is a release, which a shell script of plain assignments says.
proc ::tcrun::set_up_binutils {} {
    if {$::tool ni {binutils gas ld}} {
        return
    }
    set path $::tcrun::setting(source)/../../bfd/development.sh
    set values [dict merge {development false experimental false} [expr {[file exists $path] ? [read_makefile $path] : {}}]]
    set ::development [dict get $values development]
    set ::experimental [dict get $values experimental]
    set ::enable_libctf yes
    set ::env(LC_ALL) C
    # Its library counts on some earlier .exp to have set this, and here any may be the first.
    set ::copyfile tmpdir/copy
}
