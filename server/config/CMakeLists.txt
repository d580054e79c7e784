meadow_folder(config core log PkgConfig::inih)

# Debian's inih lets a program raise its limit of 200 bytes a line.
include(CheckSymbolExists)
set(CMAKE_REQUIRED_LIBRARIES PkgConfig::inih)
check_symbol_exists(ini_max_line ini.h HAVE_INI_MAX_LINE)
if(HAVE_INI_MAX_LINE)
  target_compile_definitions(config PRIVATE HAVE_INI_MAX_LINE)
endif()
