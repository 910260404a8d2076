target_sources(mdperf_model PRIVATE alternatives.cpp choice.cpp energy.cpp engine_command.cpp job.cpp
               next_run.cpp notes.cpp plan.cpp remedies.cpp search.cpp shortlist.cpp site.cpp
               wording.cpp)
