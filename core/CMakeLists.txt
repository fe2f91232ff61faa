bottega_layer(bottega_system core/system
  USES Bottega::SDK fmt::fmt
  PRIVATE spdlog::spdlog PkgConfig::nettle PkgConfig::utf8proc ${CMAKE_DL_LIBS})
bottega_layer(bottega_process core/process USES bottega_system)
bottega_layer(bottega_markdown core/markdown USES bottega_system PRIVATE PkgConfig::cmark)
bottega_layer(bottega_gherkin core/gherkin USES bottega_system)
bottega_layer(bottega_results core/results USES bottega_system PRIVATE pugixml::pugixml)
bottega_layer(bottega_git core/git USES bottega_process)
bottega_layer(bottega_config core/config USES bottega_system)
bottega_layer(bottega_source core/source USES bottega_config)
bottega_layer(bottega_host core/host USES bottega_config bottega_process PRIVATE ${CMAKE_DL_LIBS})
bottega_layer(bottega_kit core/kit USES bottega_host)
bottega_layer(bottega_engine core/engine USES Boost::headers)
bottega_layer(bottega_dispatch core/dispatch USES bottega_git bottega_host bottega_engine)
bottega_layer(bottega_proof core/proof SUBFOLDERS coverage files floors loosened suite
  USES bottega_dispatch bottega_results bottega_markdown bottega_source)
bottega_layer(bottega_forge core/forge USES bottega_git bottega_host bottega_engine bottega_markdown)
bottega_layer(bottega_node core/node USES bottega_proof)
bottega_layer(bottega_landing core/landing USES bottega_node bottega_forge)
bottega_layer(bottega_task core/task USES bottega_landing)
bottega_layer(bottega_atdd core/atdd USES bottega_landing bottega_gherkin)
bottega_layer(bottega_campaign core/campaign USES bottega_landing)
bottega_layer(bottega_overview core/overview USES bottega_task bottega_atdd bottega_campaign)
bottega_layer(bottega_setup core/setup USES bottega_task bottega_atdd bottega_campaign)

# These two libraries are loaded at run time, so only their headers are used here.
target_include_directories(bottega_source SYSTEM PRIVATE ${tree_sitter_include})
target_compile_definitions(bottega_source PRIVATE BOTTEGA_TREE_SITTER="${tree_sitter_soname}")
target_include_directories(bottega_git SYSTEM PRIVATE ${git2_INCLUDE_DIRS})
target_compile_definitions(bottega_host PRIVATE BOOST_DLL_USE_STD_FS)
set_source_files_properties(config/paths.cpp PROPERTIES
  COMPILE_DEFINITIONS BOTTEGA_VERSION="${PROJECT_VERSION}")
