file(COPY lit.local.cfg DESTINATION .)
sample_test(area SOURCES main.f90 shapes.f90 twice.c)
