target_sources(mdperf_importers PRIVATE babelstream.cpp draft.cpp ert.cpp imb.cpp import.cpp
               link_figures.cpp links.cpp osu.cpp roofs.cpp stream.cpp)
