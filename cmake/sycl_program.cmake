# Writes OUTPUT, the SYCL source of the program NAME, from JOINED, which is what join_kernels.cmake made of it.
# COMPILER only preprocesses here, and ROOT is the top of the sources.
file(READ ${JOINED} text)

# In SYCL, local memory is an object of a special type, which a reference of the wanted name stands for.
string(REGEX REPLACE "SHARED ([A-Za-z0-9_]+) ([a-z0-9_]+)((\\[[^]]*\\])*)"
       "LocalMemory<\\1\\3> \\2_memory; auto& \\2 = *&\\2_memory" text "${text}")
set(KERNELS ${OUTPUT}.h)
file(WRITE ${KERNELS} "${text}")

# SYCL cannot look a function up by name, so the program gets a table. Macros make some of the kernels.
execute_process(COMMAND ${COMPILER} -E -P -x c++ -DSYCL_LANGUAGE_VERSION ${KERNELS}
                OUTPUT_VARIABLE expanded COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "static KernelResult +[A-Za-z0-9_]+" ENTRIES "${expanded}")
list(TRANSFORM ENTRIES REPLACE "static KernelResult +(.+)" "AT_BOTH_WIDTHS(\\1)")
list(JOIN ENTRIES ", " ENTRIES)
string(MAKE_C_IDENTIFIER ${NAME} NAME)
configure_file(${ROOT}/miniapp/accelerator/sycl/program.cpp.in ${OUTPUT} @ONLY)
