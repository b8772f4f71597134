if(NOT TARGET kvsize::kvsize)
  include("${CMAKE_CURRENT_LIST_DIR}/kvsize-targets.cmake")
  # The project's own nlohmann/json if it has that target, or else the one on the include path.
  set_property(TARGET kvsize::io APPEND PROPERTY INTERFACE_LINK_LIBRARIES $<TARGET_NAME_IF_EXISTS:nlohmann_json::nlohmann_json>)
endif()
include("${CMAKE_CURRENT_LIST_DIR}/add_model.cmake")
