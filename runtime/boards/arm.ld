/* Adds to the linker's own script. Debian's libstdc++ refers to a function that its newlib lacks, so that no
   program with <iostream> would link. Only std::random_device calls it. */
PROVIDE(getentropy = abort);
