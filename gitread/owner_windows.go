package gitread

import "golang.org/x/sys/windows"

// mayHaveOtherOwner reports whether a path has an owner other than the user.
func mayHaveOtherOwner(path string) bool {
	descriptor, err := windows.GetNamedSecurityInfo(path, windows.SE_FILE_OBJECT, windows.OWNER_SECURITY_INFORMATION)
	if err != nil {
		return true
	}
	owner, _, ownerErr := descriptor.Owner()
	user, userErr := windows.GetCurrentProcessToken().GetTokenUser()
	return ownerErr != nil || userErr != nil || owner == nil || !owner.Equals(user.User.Sid)
}
