# Writes the model files in FOLDER to OUTPUT as the table that builtin.h declares.
file(GLOB models ${FOLDER}/*.yaml)
set(rows "")
foreach(model ${models})
  cmake_path(GET model STEM name)
  file(READ ${model} bytes HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" text "${bytes}")
  string(APPEND rows "  {\"${name}\", \"${text}\"},\n")
endforeach()
file(WRITE ${OUTPUT}
  "#include \"cpu/builtin.h\"\nconst struct lc_builtin_model lc_builtin_models[] = {\n${rows}  {0}};\n")
